"""What the public gets of a counted election: its record, its results and a site."""

from ballotmesh.apps.site.publication import Publication, publish

__all__ = ["Publication", "publish"]
