"""The messages of proto/ballotmesh.proto, and the hashes and signatures over them."""
