"""Explain each statistic in plain words."""

from polyselect.core.analysis.criteria import CRITERIA, SEARCHES


def glossary() -> dict[str, str]:
    return {
        "Noise": "How far the samples scatter about the truth: a standard deviation.",
        "n": "The number of samples.",
        "Seed": "Picks the random draws. The same seed gives the same samples.",
        "Degree": "The highest power of x in the fit: 0 is flat, 1 a line, 2 a parabola.",
        "Residuals": "Each sample's vertical miss from the fit. About 95% should lie in the band, with no pattern.",
        "studentised": "A miss over its own standard error, with the noise estimated from the other samples.",
        "leverage": "The share of a sample's fitted value that it decides itself. It is high for a lone x.",
        "Cook's distance": "How far the whole curve would move if the sample were left out.",
        "Sum of misses": "The misses with their signs. Those above and below cancel, so it cannot score a curve.",
        "Your RSS": "The sum of the squared misses of your curve.",
        "Your best": "The least RSS that you have reached at this degree.",
        "Least squares": "The least RSS that any curve of this degree has.",
        "Miss": "How far this sample is above or below the curve.",
        "L": "The likelihood: the product of the heights of all the samples. A better curve has a higher one.",
        "Height": "The height of the bell at this miss: how probable such a sample is, if the curve is true.",
        "Misfit": "The RSS over the noise squared: each miss in units of the noise, squared and summed.",
        "−2 ln L": "L multiplies all the heights, and −2 ln L is the misfit plus a constant. Lower is better.",
        "Noise²": "The squared error that even the truth itself makes on a new sample.",
        "At n": "The numbers beside it are for the right-hand end of the curves.",
        "RSS": "The residual sum of squares: each sample's vertical miss, squared, and summed. The log calls it the "
        "Sum of Penalties. A higher degree can only lower it, so alone it cannot choose a degree.",
        "Training error": "The mean squared miss on the samples that were fitted: RSS / n.",
        "Test error": "The mean squared miss on samples that the fit has not seen. Far above the training error, it "
        "means overfitting.",
        "Log-likelihood": "How probable the samples are if the fit were the truth, as a logarithm. Higher is better.",
        **{criterion.name: criterion.meaning for criterion in CRITERIA.values()},
        "Verdicts": "Degree 0 is the BASELINE. A later degree is BETTER if its score is below the best so far, and "
        "otherwise WORSE.",
        **{name: f"This search {meaning}." for name, meaning in SEARCHES.items()},
        "LOOK AHEAD": "first-worse stopped early, and a later degree is decisively better.",
        "Chance": "Under the advice, the probability of this degree, given the samples.",
        "Same curve": "These degrees draw curves within a standard error of this one, so the choice matters little.",
        "Assume": "The kind of noise that every degree's fit allows for: plain, growing, outliers, correlated or "
        "replicates. With auto it is judged from the samples. M changes it.",
        "│": "The fit allows for the noise by changing the rows, and the scores that follow are of those rows. R² and "
        "the residual SD are of the samples themselves.",
        "Odds": "The chance that AIC and BIC answer the true degree, over fresh noise at these x values. "
        "With ~ it is simulated, and otherwise exact.",
        "Answer": "The degree that each criterion chooses for the samples as they are now.",
        "Error ratio": "The chosen degree's test error over the best degree's, on the same samples: 1 is perfect. A "
        "cell shows the median.",
        "Standard error": "How much the CV error would differ with other samples, judged by how the folds differ. The "
        "1-SE rule takes the lowest degree within one of the best.",
        "λ": "Ridge's penalty on large coefficients. At 0 there is none, and a large one flattens the curve. Auto "
        "takes the one with the most evidence.",
        "Effective": "The number of parameters that ridge leaves in effect: from degree + 1 down to 1.",
        "Behind": "How much higher a degree's score is than the best one's. Under 2 is nearly a tie; over 10 is out.",
        "Weight": "A degree's share of the support. Similar weights mean a narrow win.",
        "Study": "Each cell runs selection on thousands of new data sets, with new x each time, so it can differ "
        "from the odds at your x values.",
        "Sweep": "Scales the top part of the truth, which no lower degree can imitate, and shows from which scale "
        "80% of the answers reach the true degree.",
        "Bias²": "How far the average fit is from the truth. High when the degree is too low.",
        "Variance": "How much the fit changes from one data set to the next. High when the degree is too high.",
        "R²": "The share of the variation in y that the fit accounts for.",
        "Residual SD": "The noise as estimated from what the fit leaves.",
        "Bands": "With the stated confidence, the true curve is inside the inner band, and a new y inside the outer.",
        "Lack of fit": "Where x values repeat: a small p means that the curve misses by more than the repeats scatter.",
        "undefined": "The number does not exist or cannot be computed reliably. The log gives the reason.",
    }
