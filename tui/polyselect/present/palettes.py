"""The style of each role, for dark and light backgrounds in 256 colours, in 16, and in none."""

from __future__ import annotations

from functools import cache

from rich.style import Style

# role: (dark 256, light 256, dark 16, light 16, no colour). A number is a colour of the terminal's own palette.
_STYLES = {
    "text": ("252 on 234", "235 on 231", "7 on 0", "0 on 15", ""),
    "dim": ("246", "242", "7", "0", ""),
    "border": ("240", "249", "6", "4", ""),
    "focus": ("75", "26", "bold 14", "bold 4", "bold"),
    "title": ("bold 231", "bold 16", "bold 15", "bold 0", "bold"),
    "key": ("bold 75", "bold 26", "bold 14", "bold 4", "bold"),
    "field": ("231 on 237", "16 on 254", "bold 15", "bold 0", "bold"),
    "chosen": ("bold 16 on 75", "bold 231 on 26", "0 on 6", "15 on 4", "reverse"),
    "cursor": ("bold 16 on 231", "bold 231 on 16", "0 on 7", "15 on 0", "reverse"),
    "points": ("bold 213", "bold 127", "bold 13", "bold 5", "bold"),
    "outlier": ("bold 210", "bold 160", "bold 9", "bold 1", "bold"),
    "data": ("252", "238", "15", "0", ""),
    "truth": ("80", "30", "14", "4", ""),
    "fit": ("215", "166", "11", "1", ""),
    "repeat": ("173", "173", "3", "1", ""),
    "fresh": ("114", "28", "10", "2", ""),
    "band": ("244", "245", "7", "0", ""),
    "baseline": ("111", "25", "14", "4", ""),
    "better": ("114", "28", "10", "2", "bold"),
    "worse": ("210", "160", "9", "1", ""),
    "warning": ("222", "130", "11", "5", "bold"),
    "error": ("bold 210", "bold 160", "bold 9", "bold 1", "bold"),
    "heat0": ("252 on 52", "235 on 217", "7 on 1", "15 on 1", ""),
    "heat1": ("252 on 94", "235 on 223", "7 on 1", "15 on 1", ""),
    "heat2": ("252 on 238", "235 on 254", "7 on 0", "0 on 15", ""),
    "heat3": ("252 on 23", "235 on 152", "7 on 4", "0 on 6", ""),
    "heat4": ("252 on 25", "235 on 117", "0 on 2", "0 on 2", ""),
}

_COLUMNS = {(256, True): 0, (256, False): 1, (16, True): 2, (16, False): 3, (0, True): 4, (0, False): 4}


@cache
def palette(dark: bool, colours: int) -> dict[str, Style]:
    """`colours` is 256, 16 or 0."""
    column = _COLUMNS[colours, dark]
    styles = {role: _style(variants[column]) for role, variants in _STYLES.items()}
    styles |= {f"{role}-strong": styles[role] + Style(bold=True) for role in _STYLES if role.startswith("heat")}
    return {role: styles["text"] + style for role, style in styles.items()}


def _style(words: str) -> Style:
    return Style.parse(" ".join(f"color({word})" if word.isdigit() else word for word in words.split()) or "none")
