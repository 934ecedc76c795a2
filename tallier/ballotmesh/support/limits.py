"""Every stated limit on input. Each is well above real use; what passes one is refused."""

KIB = 1024
MIB = 1024 * KIB

MAX_GUARDIANS = 16
MAX_POLLS = 1_000
MAX_SUCCESSIONS = 64
MAX_CHALLENGED = 1_000

# JSON of any kind.
MAX_JSON_BYTES = 256 * MIB
MAX_JSON_DEPTH = 32
MAX_JSON_VALUES = 4_000_000

# Manifests.
MAX_MANIFEST_BYTES = 8 * MIB
MAX_MANIFEST_VALUES = 400_000
MAX_TOML_BYTES = 1 * MIB
MAX_CONTESTS = 1_000
MAX_SELECTIONS_IN_CONTEST = 1_000
MAX_SELECTIONS = 20_000
MAX_STYLES = 5_000
MAX_LANGUAGES = 24
MAX_MIXED_CONTESTS = 50
MAX_SELECTIONS_IN_MIXED_CONTEST = 200
# In one answer. The format of a packed answer depends on the length.
MAX_WRITTEN_NAMES = 10
MAX_WRITTEN_NAME_CHARACTERS = 60
# Of written names, in one poll.
MAX_MERGES = 1_000
MAX_MERGES_BYTES = 8 * MIB
# In a short file or a form.
MAX_GROUPS = 200
MAX_AGENDA_ITEMS = 200
MAX_SEQUENCE_ORDER = 1_000_000_000
MAX_ID_CHARACTERS = 200
MAX_TEXT_CHARACTERS = 20_000

# Files of plaintext ballots, and tables.
MAX_BALLOTS_IN_FILE = 1_000_000
MAX_PLAIN_BALLOT_CHARACTERS = 4 * MIB
MAX_TEXT_FILE_BYTES = 4096 * MIB
# Telling an encoding takes the whole file in memory, so a larger one must be UTF-8.
MAX_ANY_ENCODING_BYTES = 64 * MIB
MAX_BLT_BYTES = 512 * MIB
MAX_TABLE_ROWS = 2_000_000
MAX_TABLE_COLUMNS = 2_000
MAX_LINE_CHARACTERS = 1 * MIB
MAX_ROWS_ABOVE_HEADER = 50
MAX_CHARACTERS_ABOVE_HEADER = 100_000
MAX_WORKBOOK_BYTES = 32 * MIB
MAX_WORKBOOK_EXPANDED_BYTES = 128 * MIB
MAX_WORKBOOK_CELLS = 5_000_000
MAX_WORKBOOK_ELEMENTS = 5_000_000
MAX_WORKBOOK_KEPT_ELEMENTS = 200_000
MAX_WORKBOOK_PARTS = 1_000

# Election records. The limits on a ballot's and a tally's file follow from the manifest.
MAX_RECORD_FILES = 20_000_000
MAX_SMALL_RECORD_FILE_BYTES = 1 * MIB
MAX_CHALLENGED_SELECTIONS = 100_000
MAX_PROBLEMS = 1_000
# A zip's table of contents is held in memory. This much lists about 250,000 ballots.
MAX_ZIP_DIRECTORY_BYTES = 32 * MIB
# A zip may expand to this many times its size, and this much more. Honest records double.
MAX_ZIP_EXPANSION = 10
MAX_ZIP_EXPANSION_SLACK_BYTES = 32 * MIB

# Rolls and remote voting.
MAX_MEMBERS = 1_000_000
MAX_AMENDMENTS = 2_000_000
MAX_ROLL_LINE_BYTES = 4 * KIB
# Of all the members together, and so of any total.
MAX_WEIGHT = 2**40
MAX_WEIGHT_DECIMALS = 12
MAX_PROXIES = 1_000
MAX_VOTER_BALLOTS = 1_000
MAX_VOTER_CHALLENGES = 10
# Besides the registrar.
MAX_WATCHERS = 32
# A watcher leaves this much of its disk free, whatever a server sends.
WATCHER_RESERVE_BYTES = 512 * MIB

# A file that goes to holders through the mesh: four minutes of the root's line.
MAX_RELAYED_BYTES = 16 * MIB

# One turn of a mix: some 35 million ranked votes.
MAX_TURN_BYTES = 8192 * MIB

# Firmware images.
MAX_FIRMWARE_FILE_BYTES = 4 * MIB
