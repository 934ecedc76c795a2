"""The booth on a terminal of 80 by 24, by keyboard alone."""

from ballotmesh.apps.kiosk.app import Kiosk

__all__ = ["Kiosk"]
