"""Which languages the default tracker finds in a text, and which it rightly does not."""

import pytest

import langseam
from langseam.profiles import bundle
from langseam.profiles.model import lay_out
from langseam.profiles.store import SHIPPED
from langseam.weights import shipped

WELSH = [
    "dw i ddim yn gwybod beth i wneud heno",
    "mae hi wedi mynd i'r dre efo ei chwaer",
    "oedd y tywydd yn ofnadwy ddoe",
    "wyt ti isio paned o de",
]
TURKISH = ["yarın akşam bize gelir misin", "bugün hava çok güzel ama ben evdeyim", "annem bizi bekliyor"]
# Model-written, in the manner of Klingon. No profile is near it.
UNKNOWN = (
    "tlhIngan Hol vIjatlhlaHbe'. nuqDaq 'oH puchpa''e'. qaStaHvIS wa' ram loS SaD Hugh SIjlaH qetbogh loD. "
    "batlh bIHeghjaj 'ej reH Suvrup tlhIngan SuvwI'. yIghoSDo' 'ej jIyajbe' vaj Qapla'."
)


def labelled_spans(text, **settings):
    spans = langseam.track(text, **settings).spans
    return [(span.language, text[span.start : span.end].strip()) for span in spans]


@pytest.mark.parametrize(
    ("tag", "quoted"),
    [
        ("fr", '"Quelle terrible chose que la guerre!"'),
        ("de", '"Das weiß ich nicht."'),
        ("es", '"No tengo dinero, señor."'),
    ],
)
def test_a_short_quotation_in_a_long_text_is_found(tag, quoted):
    prose = "The regiment marched at dawn, and nobody in the village came out to watch it go by. " * 60
    assert labelled_spans(f"{prose}The old man said, {quoted} and turned away. {prose}")[1] == (tag, quoted)


@pytest.mark.parametrize(
    "text",
    [
        "A fusillade of questions met the minister at the door.",
        "She became the de facto leader of the group.",
        "They saw François Duchêne in Aix-en-Provence, see www.example.fr/bonjour for more.",
        "The shares that fell furthest were BRML3 CRUZ3 EMBR3 ESTC3 MILS3 RSID3 SUZB5 TCSA3 and TUPY3.",
        "We met François Duchêne in Aix-en-Provence, see www.example.fr/bonjour for more.",
    ],
)
def test_names_links_and_settled_loans_cause_no_switch(text):
    assert labelled_spans(text) == [("en", text)]


def test_a_foreign_word_that_gets_no_switch_lowers_the_confidence():
    text = "We walked along the river and she called it {} before we all went home for tea."
    (unsure,) = langseam.track(text.format("schrecklich"), sensitivity=0.2).spans
    (sure,) = langseam.track(text.format("dreadful"), sensitivity=0.2).spans
    assert unsure.confidence < 0.99 < sure.confidence


def test_a_collection_helps_its_short_texts_and_may_change_its_languages():
    results = langseam.track_many([*WELSH * 200, "na ia", *TURKISH * 600, "ne var"])
    assert (results[800].language, results[-1].language) == ("cy", "tr")
    assert langseam.track("na ia").language != "cy"


def test_a_long_stretch_of_a_language_with_no_profile_is_unknown():
    assert langseam.track(UNKNOWN).language == "und"


def test_hindi_and_urdu_in_latin_letters_get_no_switch_between_them():
    hindi = "aapka bahut dhanyavaad, kripya pratiksha kijiye, hum sheeghra uttar denge. "
    urdu = "aap ka bohat shukriya, baraye meharbani intezar karein, hum jald jawab dein ge. "
    assert [language[2:] for language, _ in labelled_spans(hindi * 5 + urdu * 5)] == ["-Latn"]


def test_chat_spelling_does_not_turn_hindi_into_urdu():
    chat = "Yaar kal ka plan kya hai? Haan bilkul, but mujhe pehle office ka kaam finish karna hai."
    assert langseam.track(chat).language == "hi-Latn"


def test_the_number_of_languages_is_not_fixed():
    whole = bundle.load(SHIPPED)
    added = [whole.header.profiles[-1]._replace(tag=f"qaa-{number}", script="Latn") for number in range(150)]
    grown = whole._replace(header=whole.header._replace(profiles=[*whole.header.profiles, *added]))
    model = lay_out(grown, shipped().scoring)
    assert model.slots >= len(model.tags) == len(whole.header.profiles) + 152
