"""The table of trackers. It loads neither NumPy nor Numba."""

from langseam.trackers.parameter_specs import Parameter, TrackerInfo

DEFAULT_TRACKER = "profiles"

UNIT = Parameter(
    "unit",
    "Switch at",
    "How fine the stretches are: a switch may fall at any word, or only between sentences or paragraphs.",
    "word",
    choices=("word", "sentence", "paragraph"),
)
SENSITIVITY = Parameter(
    "sensitivity",
    "Sensitivity",
    "Higher finds shorter and fainter stretches, at the price of more false switches.",
    0.5,
    (0, 1),
)
ESTIMATOR = Parameter(
    "estimator",
    "Estimator",
    "What follows the text: the discretized weak estimator (sdwe), its smooth average (slwe),"
    " or a count over a sliding window. For a memory of N, the slwe has λ = 1 − 1/N and the window is"
    " 2N − 1 wide.",
    "sdwe",
    choices=("sdwe", "slwe", "window"),
)

TRACKERS = {
    "profiles": TrackerInfo(
        "Profiles",
        "Scores each word in every known language and picks the likeliest sequence of languages.",
        "langseam.trackers.default.tracker:DefaultTracker",
        (
            UNIT,
            SENSITIVITY,
            Parameter(
                "loans",
                "Loans count as",
                'Whether a loan, such as "marketing" in Spanish, stays with the language around it'
                " (host), or is a switch to the language that it comes from (origin).",
                "host",
                choices=("host", "origin"),
            ),
            Parameter(
                "memory",
                "Memory",
                "About how many recent words the plotted shares reflect. It does not move any switch.",
                24,
                (2, 2000),
                measured_in="words",
                moves_switches=False,
            ),
            Parameter(
                "retention",
                "Retention λ",
                "How much of what the plotted language weights have learnt they keep at each word."
                " Higher is steadier, but slower to raise an alarm. It does not move any switch.",
                0.7,
                (0.3, 0.95),
                moves_switches=False,
            ),
        ),
        names_languages=True,
    ),
    "bits": TrackerInfo(
        "Bits",
        "Follows the share of letters that are not ASCII. It finds changes between Latin and other scripts.",
        "langseam.trackers.papers.bits:BitsDetector",
        (
            UNIT,
            SENSITIVITY,
            Parameter(
                "resolution",
                "Memory",
                "About how many bits the estimate remembers, at one bit a letter. It is the SDWE's N, or"
                " number of steps. Keep it well below the length of the shortest stretch.",
                6,
                (2, 200),
                measured_in="bits",
            ),
            ESTIMATOR,
        ),
    ),
    "histogram": TrackerInfo(
        "Histogram",
        "Follows how often each letter occurs. It knows no language, but needs a few sentences of each.",
        "langseam.trackers.papers.histogram:HistogramDetector",
        (
            UNIT,
            SENSITIVITY,
            Parameter(
                "resolution",
                "Memory",
                "About how many letters the estimate remembers. Higher is steadier, but misses short runs.",
                200,
                (20, 600),
                measured_in="letters",
            ),
            ESTIMATOR,
        ),
    ),
    "mixture": TrackerInfo(
        "Mixture",
        "Discovers the languages as it reads, and weighs which of them predicts the next letter best.",
        "langseam.trackers.papers.mixture:MixtureDetector",
        (
            UNIT,
            SENSITIVITY,
            Parameter(
                "memory",
                "Memory",
                "How many letters the model remembers of a language that may be new. Higher is steadier, but"
                " misses short runs.",
                200,
                (20, 600),
                measured_in="letters",
            ),
        ),
    ),
}
