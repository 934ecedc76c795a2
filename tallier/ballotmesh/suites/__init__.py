"""Threshold ElGamal and encrypted ballots, in whichever suite is chosen. Only public values."""

from ballotmesh.suites.base.ballot import BallotError as BallotError
from ballotmesh.suites.base.ballot import BallotState as BallotState
from ballotmesh.suites.base.ballot import Device as Device
from ballotmesh.suites.base.ballot import EncryptedBallot as EncryptedBallot
from ballotmesh.suites.base.bulk import encrypt_all as encrypt_all
from ballotmesh.suites.base.context import Context as Context
from ballotmesh.suites.base.decryption import Decryption as Decryption
from ballotmesh.suites.base.decryption import DecryptionError as DecryptionError
from ballotmesh.suites.base.decryption import Share as Share
from ballotmesh.suites.base.decryption import combine_shares as combine_shares
from ballotmesh.suites.base.decryption import lagrange_weights as lagrange_weights
from ballotmesh.suites.base.decryption import share_is_right as share_is_right
from ballotmesh.suites.base.fingerprint import box_fingerprint as box_fingerprint
from ballotmesh.suites.base.scheme import BallotScheme as BallotScheme
from ballotmesh.suites.base.suite import Binding as Binding
from ballotmesh.suites.base.suite import Coefficient as Coefficient
from ballotmesh.suites.base.suite import Proof as Proof
from ballotmesh.suites.base.suite import Suite as Suite
from ballotmesh.suites.base.tally import BoxFacts as BoxFacts
from ballotmesh.suites.base.tally import EncryptedTally as EncryptedTally
from ballotmesh.suites.base.tally import Target as Target
from ballotmesh.suites.base.tally import targets_to_decrypt as targets_to_decrypt
