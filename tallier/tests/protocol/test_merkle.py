import pytest

from ballotmesh.protocol.wire.merkle import MerkleTree
from ballotmesh.support.hashing import tagged_hash


def root_of(leaves):
    """The same tree, defined from the top: the left side takes the largest power of two."""
    if len(leaves) == 1:
        return leaves[0]
    half = 1 << (len(leaves) - 1).bit_length() - 1
    return tagged_hash("branch", root_of(leaves[:half]), root_of(leaves[half:]))


def path_of(leaves, index):
    if len(leaves) == 1:
        return []
    half = 1 << (len(leaves) - 1).bit_length() - 1
    if index < half:
        return [*path_of(leaves[:half], index), root_of(leaves[half:])]
    return [*path_of(leaves[half:], index - half), root_of(leaves[:half])]


@pytest.mark.parametrize("size", range(1, 14))
def test_roots_and_paths(size):
    ciphertexts = [(bytes([n]), bytes([n, n])) for n in range(size)]
    leaves = [tagged_hash("leaf", n, *pair) for n, pair in enumerate(ciphertexts)]
    tree = MerkleTree(ciphertexts)
    assert tree.root == root_of(leaves)
    assert [tree.path(n) for n in range(size)] == [path_of(leaves, n) for n in range(size)]
