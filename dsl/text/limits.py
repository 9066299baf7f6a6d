"""How big things may get. Rule files may be hostile, so everything has a limit."""

# What a file may hold. The shipped games are each under 40 kB.
FILE_BYTES = 2_000_000
WORDS_IN_A_LINE = 400
LINES_IN_A_DECLARATION = 1_000
# Of a title, a note or a sentence, which a story may repeat many times over.
LETTERS_IN_A_TEXT = 2_000
# The checker and the compiler recurse over values, and Python nests at most 20 loops.
VALUE_DEPTH = 40
BLOCK_DEPTH = 12
LOOP_DEPTH = 5
# Stats are worked out afresh at each reading, so one built on others can double with each line.
STAT_SIZE = 5_000
STAT_DEPTH = 40
# A chain of creatures, traits or actions that are each `like` the next.
LIKENESS = 40
# Each `melee or ranged` on an action doubles the ways to take it, and each way is compiled.
WAYS_OF_AN_ACTION = 32

# Traits and actions that are made from ones with parameters, which may make others in turn.
INSTANCES = 3_000

NUMBER = 1_000_000_000
# What is added to dice that are kept in a stat or a field.
DICE_BONUS = 1_000_000
DIE_SIDES = 1_000
DICE_IN_A_THROW = 1_000
DURATION = 1_000
COPIES = 1_000

# What a fight may do.
CREATURES = 1_000
# Those who have left are still kept, since a link can name them.
ARRIVALS = 100_000
ROUNDS = 1_000
EVENT_DEPTH = 100
# Pools whose maximums rest on each other are filled over again, and may never settle.
REFILLS = 10
# In one queue. Each costs as much as the queue is long, so the limit on steps would come too late.
WAITING = 1_000
STEPS_IN_A_TURN = 100_000
# A told fight is kept in memory. A sentence counts once more for each 100 letters.
SENTENCES = 300_000
