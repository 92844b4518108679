"""Detecting text that is not in English, which the English readers cannot read."""

import re
from functools import cache, lru_cache
from typing import Any

# Text with one of these words is taken for English, so that the identifier is not asked about names and lists.
_ENGLISH = re.compile(
    r"\b(?:the|your?|and|have|that|with|this|are|what|please|[wc]ould|there|it|from|thanks?|need|how|which|when|where"
    r"|should|been|our|they|about|goodbye)\b"
)
_FEWEST_WORDS, _FEWEST_LETTERS_UNSPACED = 3, 5
# Log-odds against English. Foreign names in an English sentence stay below one a byte.
_SURE_A_BYTE, _SURE_IN_ALL = 1.0, 80.0
_LONGEST_READ = 2000


@lru_cache(maxsize=4096)
def unknown_language(text: str) -> str | None:
    """The code of the language that `text` is surely in. None if it is English, too short or unsure.

    One common English word, such as "the" or "please", makes it English.
    """
    said = text[:_LONGEST_READ]
    if _ENGLISH.search(said.lower()):
        return None
    common = [word for word in re.findall(r"[^\W\d_]{2,}", said) if not word[0].isupper()]
    is_other_script = sum(c.isalpha() and c > "\u036f" for c in said) >= _FEWEST_LETTERS_UNSPACED
    if len(common) < _FEWEST_WORDS - 1 + said.isascii() and not is_other_script:
        return None
    scores = dict(_language_identifier().rank(said))
    likeliest = max(scores, key=scores.__getitem__)
    needed = min(_SURE_A_BYTE * len(said.encode(errors="replace")), _SURE_IN_ALL)
    return str(likeliest) if scores[likeliest] - scores["en"] > needed else None


@cache
def _language_identifier() -> Any:
    """The py3langid language identifier, loaded once."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=False)
