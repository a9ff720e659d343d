"""Each statistic in plain words."""

from __future__ import annotations

from polyselect.core.selection.registry import CRITERIA
from polyselect.core.selection.searches import SEARCHES


def glossary() -> dict[str, str]:
    letters = ", ".join(f"{criterion.letter} for {criterion.name}" for criterion in CRITERIA.values())
    return {
        "Noise": "How far the data scatters about the truth: a standard deviation.",
        "Seed": "Picks the random draws. The same seed gives the same data.",
        "Penalties": "The sum of the squared vertical misses (RSS). A higher degree can only lower it, so alone it "
        "cannot choose a degree.",
        "Log-lik.": "The log-likelihood: how probable the data is if the fit were the truth. Higher is better.",
        **{criterion.name: criterion.meaning for criterion in CRITERIA.values()},
        "Verdicts": "Degree 0 is the BASELINE. A later degree is BETTER if its score is below the best so far, and "
        "otherwise WORSE.",
        **{name: f"This search {meaning}." for name, meaning in SEARCHES.items()},
        "LOOK AHEAD": "first-worse stopped early, and a later degree is decisively better.",
        "Chance": "Under the advice, the probability of this degree, given the data.",
        "Judged": "The kind of noise that the advice found: plain, growing, outliers or correlated. M assumes another.",
        "Validate": "Scores the same fit on new data from the same truth. Seed 0 is the original data.",
        "old, new": "The penalties on the original data and on the validation data. A big jump means overfitting.",
        "Odds": "The chance that AIC and BIC answer the true degree, over fresh noise at these x values.",
        "Weight": "A degree's share of the support (wt in Scores). Similar weights mean a narrow win.",
        "Letters": f"In the Scores plot, these mark the answers: {letters}.",
        "Study": "Simulates selection on new x and new noise each time, so it can differ from the odds at your x "
        "values.",
        "Sweep": "Scales the top part of the truth, which no lower degree can imitate, and shows from which scale "
        "80% of the answers reach the true degree.",
        "Bias²": "How far the average fit is from the truth. High when the degree is too low.",
        "Variance": "How much the fit changes from one data set to the next. High when the degree is too high.",
        "R²": "The share of the variation in y that the fit accounts for.",
        "Resid. SD": "The noise as estimated from what the fit leaves.",
        "Bands": "With 95% confidence, the true curve is inside the confidence band, and a new measurement inside "
        "the prediction band.",
        "Lack of fit": "Where x values repeat: a small p means that the curve misses by more than the repeats scatter.",
        "undefined": "The number does not exist or cannot be computed reliably. The log gives the reason.",
    }
