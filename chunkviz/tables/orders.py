"""The order that categories have by their words: a ladder, degrees of one quality, frequencies or amounts."""

import re
from collections.abc import Callable, Sequence

Place = tuple[float, ...]

_LADDERS = (
    "terrible|very bad|very poor|bad|poor|below average|fair|ok|okay|neutral|average|above average|good|very good"
    "|great|premium|excellent|outstanding|ideal",
    "none|very low|low|medium|mid|moderate|high|very high|critical|extreme",
    "none|mild|moderate|severe|very severe",
    "tiny|very small|small|medium|large|big|very large|extra large|huge",
    "xxs|xs|s|m|l|xl|xxl|xxxl",
    "never|none of the time|almost never|hardly ever|very rarely|rarely|seldom|a little of the time|once in a while"
    "|occasionally|sometimes|some of the time|about half the time|half the time|fairly often|often|frequently|usually"
    "|most of the time|very often|very frequently|almost always|always|all of the time|all the time",
    "not at all|several days|more than half the days|nearly every day",
    "none|none at all|not at all|very little|not much|a little|a little bit|some|somewhat|a moderate amount"
    "|a fair amount|moderately|quite a bit|quite a lot|a lot|very much|a great deal|extremely",
    "definitely not|probably not|no|maybe|possibly|might or might not|yes|probably|probably yes|definitely"
    "|definitely yes",
    "beginner|novice|intermediate|advanced|expert",
    "first|second|third|fourth|fifth",
    "bronze|silver|gold|platinum",
    "daily|weekly|monthly|quarterly|yearly",
)
_SCHOOLING = (
    "less than high school|some high school",
    "high school",
    "some college",
    "associate",
    "bachelor",
    "master|graduate degree|postgraduate",
    "doctora|phd",
)
_OFF_SCALE = re.compile(
    r"(i )?(do not|don'?t|can'?t|cannot) (know|say|remember|recall)|(i'm |i am )?(not sure|unsure)|dk|n ?a|unknown"
    r"|no (opinion|answer|response)|not applicable|(does not|doesn'?t) apply|(i )?(prefer|would rather|rather) not\b.*"
    r"|refused|skipped|other( please specify)?|weiss (ich )?nicht|keine angabe|(je )?ne sai[st] pas|sans (avis|opinion)"
    r"|no (sabe|sé|contesta|aplica)|non so|não sei|weet (ik )?niet"
)

_DEGREES = {
    "not at all": -4.0,
    "not very|not too|not so|not that|not really": -1.0,
    "not": -2.5,
    "slightly|a little|a bit|mildly": 1.0,
    "somewhat|partly|partially|tend to|rather": 1.5,
    "moderately|fairly": 2.0,
    "mostly": 2.25,
    "quite": 2.75,
    "very much|very|strongly|highly|much|a lot|far": 3.0,
    "extremely|completely|totally|entirely|fully|definitely|absolutely": 4.0,
}
_PLAIN_DEGREE = 2.5
_MIDDLE = re.compile(r"neither\b.*|neutral|undecided|indifferent|(about |stayed )?the same|no change|about right")
_OPPOSITES = {
    "oppose": ("support", "favor", "favour"),
    "difficult": ("easy",),
    "hard": ("easy",),
    "bad": ("good",),
    "poor": ("good",),
    "worse": ("better",),
    "less": ("more",),
    "lower": ("higher",),
    "negative": ("positive",),
    "false": ("true",),
    "decreased": ("increased",),
}
_NEGATING = ("dis", "un", "in", "im", "ir")

_DAYS = {"second": 1 / 86_400, "minute": 1 / 1440, "min": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.4}
_DAYS |= {"quarter": 91.3, "year": 365}
_EVERY = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month", "yearly": "year", "annually": "year"}
_TIMES = {"once": 1, "once or twice": 1.5, "twice": 2, "a few": 3, "three": 3, "four": 4, "several": 4, "five": 5}
_BELOW, _ABOVE = "<=?|≤|under |up to |below |less than |fewer than ", ">=?|≥|over |above |more than "
_NUMBER = r"\d[\d,]*(?:\.\d+)?"
_BAND = re.compile(
    rf"(?:(?P<below>{_BELOW})|(?P<above>{_ABOVE}))?\s*[$€£]?(?P<start>{_NUMBER})(?P<thousands>k\b)?"
    rf"(?:\s*(?:-|–|to)\s*[$€£]?(?P<stop>{_NUMBER})(?P<both_thousands>k\b)?)?\+?\s*(?P<unit>[^\d]*?)"
    r"\s*(?:\+|(?:or|and) (?:more|over|above|older|up)|(?P<at_most>(?:or|and) (?:less|under|below|fewer|younger)))?"
)
_RATE = re.compile(
    rf"(?P<below>{_BELOW})?(?P<above>{_ABOVE})?(?:about )?(?:(?P<times>{'|'.join(_TIMES)}|\d+)(?: (?:to |or )?\d+)?"
    rf"(?: times| days)? (?:a|an|per|each)|every) (?P<period>{'|'.join(_DAYS)})(?: or (?:less|more))?"
)
_NUMBERED = re.compile(r"\(?([-+]?\d{1,2})(?:\s*[-–=:.)]\s*|\s+|$)(?:\D.*)?")
_MOST_POINTS = 11


def plain_words(text: str) -> str:
    """Without case or punctuation."""
    return " ".join(re.findall(r"(?:[^\W_]|')+", text.casefold().replace("’", "'")))


def is_off_scale(answer: str) -> bool:
    """Whether it declines to answer, as "Don't know" and "Not applicable" do."""
    parts = [answer] if _OFF_SCALE.fullmatch(plain_words(answer)) else re.split(r"/| or ", answer.casefold())
    return all(_OFF_SCALE.fullmatch(plain_words(part)) for part in parts)


def natural_order(categories: Sequence[str], is_shared: bool = False) -> list[str] | None:
    """From the least to the greatest, without those that are off the scale; None if the words do not tell.

    In one column, "1 - Sales" and "2 - Legal" are codes. Several that share such answers are taken to number a scale.
    """
    points = [category for category in categories if not is_off_scale(category)]
    readers: list[Callable[[list[str]], Sequence[Place] | None]] = [_on_a_ladder, _by_degree, _by_rate, _by_amount]
    for reader in [*([_by_number] if is_shared else []), *readers, _by_schooling] if len(points) > 1 else []:
        if (places := reader(points)) and len(set(places)) == len(points):
            return [point for _, point in sorted(zip(places, points, strict=True))]
    return None


def _on_a_ladder(answers: list[str]) -> list[Place] | None:
    if any(re.search(r"\w[+-]$", answer) for answer in answers):  # "M+" is not "M"
        return None
    plain = [plain_words(answer) for answer in answers]
    for ladder in (steps.split("|") for steps in _LADDERS):
        if set(plain) <= set(ladder):
            return [(ladder.index(text),) for text in plain]
    return None


def _by_schooling(answers: list[str]) -> list[Place] | None:
    found = [[at for at, step in enumerate(_SCHOOLING) if re.search(step, plain_words(answer))] for answer in answers]
    return [(steps[0],) for steps in found] if all(found) else None


def _degree(answer: str) -> tuple[float, str]:
    """How strongly, and what: "Yes, very rude" is 3 of "rude". The middle of a scale is 0 of nothing."""
    text = re.sub(r"^(yes|no) (?!change)", "", re.sub(r"^\d+ | \d+$", "", plain_words(answer)))
    if _MIDDLE.fullmatch(text):
        return 0.0, ""
    if text == "no":
        return _DEGREES["not at all"], ""
    text = re.sub(r"\bnot (.+) at all$", r"not at all \1", text)
    for words, degree in _DEGREES.items():
        if found := re.search(rf"\b(?:{words})\b", text):
            return degree, " ".join((text[: found.start()] + text[found.end() :]).split())
    return _PLAIN_DEGREE, text


def _is_opposite(negative: str, positive: str) -> bool:
    """Whether they differ in one word only, as "I disagree" and "I agree" do."""
    ours, theirs = negative.split(), positive.split()
    differing = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    if len(ours) != len(theirs) or len(differing) != 1:
        return False
    one, other = differing[0]
    return other in _OPPOSITES.get(one, ()) or one in (prefix + other for prefix in _NEGATING)


def _by_degree(answers: list[str]) -> list[Place] | None:
    degrees = [_degree(answer) for answer in answers]
    qualities = {quality for _, quality in degrees if quality}
    negative = {one for one in qualities if any(_is_opposite(one, other) for other in qualities)}
    if len(qualities - negative) > 1 or not any(degree >= 0 and degree != _PLAIN_DEGREE for degree, _ in degrees):
        return None
    return [(-degree if quality in negative else degree,) for degree, quality in degrees]


def _side(found: re.Match[str]) -> int:
    return -1 if found["below"] or found.groupdict().get("at_most") else 1 if found["above"] else 0


def _by_rate(answers: list[str]) -> list[Place] | None:
    places: list[Place] = []
    for text in map(plain_words, answers):
        text = re.sub("|".join(_EVERY), lambda word: f"every {_EVERY[word[0]]}", text)
        if text in ("never", "less often", "rarely"):
            places.append((0, text != "never"))
        elif found := _RATE.fullmatch(text):
            times = found["times"] or "once"
            places.append(((_TIMES.get(times) or float(times)) / _DAYS[found["period"]], _side(found)))
        else:
            return None
    return places


def _by_amount(answers: list[str]) -> list[Place] | None:
    """Bands such as 18–25 or "under 2 years". They have one unit, or units that can be converted."""
    places, units, are_bare = list[Place](), set[str](), True
    for answer in answers:
        text = re.sub(r"[\s_]+", " ", answer).strip().casefold()
        text = re.sub(r"(\d)['’] ?(\d+)[\"”]?", lambda feet: f"{int(feet[1]) + int(feet[2]) / 12:.3f} ft", text)
        if text in ("none", "never"):
            places.append((0, -2))
            continue
        if not (found := _BAND.fullmatch(text)):
            return None
        start, unit = float(found["start"].replace(",", "")), found["unit"].rstrip(".").removesuffix("s")
        if found["thousands"] or (found["both_thousands"] and start < 1000):
            start *= 1000
        places.append((start * _DAYS.get(unit, 1), _side(found), bool(found["stop"])))
        units.add("day" if unit in _DAYS else unit)
        are_bare &= text == found["start"]
    return None if are_bare or len(units - {""}) > 1 else places  # bare numbers are codes


def _by_number(answers: list[str]) -> list[Place] | None:
    """Numbered points, such as "1 - Not at all", "2", "3" and "4 - Fully"."""
    found = [match for answer in answers if (match := _NUMBERED.fullmatch(answer.strip()))]
    if len(found) < len(answers) or all(match[0] == match[1] for match in found):
        return None
    if any(re.search(rf"\d\s*({'|'.join(_DAYS)})s?\b", answer.casefold()) for answer in answers):  # 2 weeks, 1 month
        return None
    numbers = [int(match[1]) for match in found]
    return [(number,) for number in numbers] if max(numbers) - min(numbers) < _MOST_POINTS else None
