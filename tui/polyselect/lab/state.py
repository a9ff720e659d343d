"""The whole state of the lab, as one immutable value. Undo, autosave, lessons and the notebook all hold these."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from polyselect.core.advice.advice import as_assumed
from polyselect.core.analysis.analysis import Analysis, analyse, model_of, selection_of, with_all_rows
from polyselect.core.analysis.criteria import RISK, RULES, default_search
from polyselect.core.analysis.data import Data
from polyselect.core.analysis.grouped import Grouped, analyse_groups
from polyselect.core.analysis.request import OF_DATA, Request, Stage
from polyselect.core.analysis.selection import Selection
from polyselect.core.checks import MAX_DEGREE, USUAL_HIGHEST, InputError
from polyselect.core.data.generation import generated, is_as_generated
from polyselect.core.data.recipe import Recipe
from polyselect.core.data.samples import Samples
from polyselect.core.data.truths import Points, Truth
from polyselect.core.models.fit import Fit
from polyselect.core.models.model import Counts, Model
from polyselect.core.models.noise_models import AUTO, NoiseModel
from polyselect.core.models.validation import Validation
from polyselect.core.numerics.arrays import BLOCK, Floats
from polyselect.lab.figure_style import FigureStyle
from polyselect.lab.hand_fit import HandFit
from polyselect.lab.pin import Pin
from polyselect.lab.window import FIRST_WINDOW, Window, around_samples, around_truth

HOME_VIEW, GROUPS_VIEW = "fit", "groups"
_QUICK = 20_000  # samples that can be drawn between two keys


@dataclass(frozen=True)
class Lab:
    """A new field is stored with the rest. Give it a default, which older files then take."""

    recipe: Recipe | None = field(default_factory=Recipe)  # None for measured data
    samples: Samples | None = None  # measured data, or stored samples that differ from what the recipe gives
    name: str = ""
    saved: bool = True  # False once the data exists nowhere else
    request: Request = Request(degree=2)  # noqa: RUF009 - immutable. Its degree is the one on show.
    view: str = HOME_VIEW
    window: Window = FIRST_WINDOW
    sweep: bool = False
    cell: tuple[int, int] = (2, 2)  # of the study: column, row
    hidden: bool = False  # the truth is being guessed
    picture: str = ""  # of the view; its first by default
    zoomed: bool = False  # the user has set the window
    concealed: tuple[str, ...] = ()  # layers of the plot
    pin: Pin | None = None
    compared: tuple[str, ...] = ()  # criteria that Scores shows besides the usual
    fold: int = 0  # on show
    group: int = 0  # on show, if the samples are split
    figure: FigureStyle = FigureStyle()  # noqa: RUF009 - immutable
    sample: int = 0  # whose likelihood is on show
    traced: int = 0  # the degree that the latest trace has reached
    hand: HandFit = HandFit()  # noqa: RUF009 - immutable
    magnified: int = 0  # how many times a chart by degree has been zoomed in
    taught: tuple[str, ...] | None = None  # in a lesson, the only readings that are shown
    precise: bool = False  # a number is being asked for, so the readings must tell the degrees apart
    study_noise: tuple[float, ...] = (0.01, 0.03, 0.1, 0.3, 1.0)
    study_sizes: tuple[int, ...] = (10, 20, 35, 100, 300)

    @classmethod
    def of(cls, data: Data, name: str, saved: bool = True) -> Lab:
        """Open `data` at the degree that is asked for, or else at its true one, or else at the recommended one."""
        samples, request = data.original, data.request
        if request.log and samples.recipe:  # its truth is not that of the logarithms
            samples = Samples(samples.x, samples.y, noise=samples.noise, labels=samples.labels, numbers=samples.numbers)
        if samples.is_split:
            lab = cls(None, samples, name, saved, request, GROUPS_VIEW)
            return lab.with_groups_judged() if request.degree is None else lab.at_a_fitted_group()
        if samples.true_degree is not None and request.degree is None and not request.given(Stage.CHOICE):
            request = request.changed(degree=samples.true_degree)
        else:
            analysis = analyse(samples, request)
            if analysis.selection and not samples.recipe:
                request = request.changed(criterion=analysis.selection.criterion)
            elif not analysis.selection and request.criterion == RISK.key:  # a named degree means the textbook
                request = request.changed(criterion=None, tolerance=None)
            request = request.changed(degree=analysis.degree)
        is_drawn = samples.recipe and samples.noise == samples.recipe.noise and is_as_generated(samples)
        return cls(samples.recipe, None if is_drawn else samples, name, saved, request).refitted()

    # What is on show

    @property
    def empty(self) -> bool:
        return self.samples is None and (self.recipe is None or self.recipe.truth.blank)

    @property
    def visible_truth(self) -> Truth | None:
        return self.recipe.truth if self.recipe and not (self.secret or self.empty) else None

    @property
    def secret(self) -> bool:
        """This is true while nothing on the screen may tell the truth or its degree."""
        return self.hidden or "truth" in self.concealed

    @property
    def points(self) -> Points:
        return self.recipe.truth.points if self.recipe else ()

    @property
    def n(self) -> int:
        source = self.samples or self.recipe
        return source.n if source else 0

    @property
    def degree(self) -> int:
        return self.request.degree or 0

    @property
    def max_degree(self) -> int:
        if self.request.ridge is not None:
            return MAX_DEGREE
        if not self.empty and (self.samples or self.edited or self.request.through):
            return self.model().counts.max_degree
        return Counts(self.n, self.n).max_degree  # which needs no samples to be drawn

    @property
    def edited(self) -> bool:
        """This is true if samples have been moved or left out."""
        return bool(self.request.given(Stage.ROWS))

    @property
    def degree_in_use(self) -> int:
        """This is `degree`, or the highest possible: a passing small n must not erase the chosen degree."""
        return min(self.degree, self.max_degree)

    @property
    def search_in_use(self) -> str:
        return self.request.search or default_search(bool(self.recipe))

    @property
    def criterion_in_use(self) -> str:
        return self.request.criterion_for(bool(self.recipe))

    @property
    def advised(self) -> bool:
        """The advice is in force from when it has chosen a degree, until another criterion does."""
        return self.request.criterion is not None and RULES[self.request.criterion].advises and not self.hidden

    @property
    def assumption(self) -> str:
        return self.request.assume or (AUTO if self.advised else NoiseModel.kind)

    @property
    def subject(self) -> tuple[object, ...]:
        """This is equal for two states exactly when their results are about the same data."""
        return self.recipe, self.samples, *self.request.given(*OF_DATA).items()

    def require_data(self) -> Lab:
        if self.empty:
            raise InputError("there is no data yet: press space to place a point")
        return self

    def require_recipe(self, purpose: str) -> Recipe:
        if not self.recipe:
            raise InputError(f"{purpose} needs a known truth, and measured data has none")
        return self.recipe

    # Its results

    def original(self) -> Samples:
        """Return the samples before any is moved or left out."""
        if self.samples is not None:
            return self.samples
        assert self.recipe is not None
        return generated(self.recipe)

    @property
    def is_split(self) -> bool:
        return self.samples is not None and self.samples.is_split

    def on_show(self) -> Samples:
        """Return the original samples, or if they are split, those of the group that is picked."""
        samples = self.original()
        return samples.group(self.group % len(samples.groups.names)) if samples.groups and self.is_split else samples

    def grouped(self) -> Grouped:
        """Return all the groups at the degree on show, with the verdict if that is the criterion's answer."""
        request, samples = self.request.changed(degree=self.degree_in_use), self.original()
        if request.criterion and request.ridge is None and (chosen := self.groups_chosen()).degree == request.degree:
            return chosen
        return _grouped(samples, request.changed(assume=request.assume or (AUTO if self.advised else None)))

    def groups_chosen(self) -> Grouped:
        request = self.request.changed(criterion=self.criterion_in_use, degree=None, ridge=None)
        return _groups_chosen(self.original(), request)

    def with_groups_judged(self) -> Lab:
        lab = self.asking(criterion=self.criterion_in_use)
        return lab.asking(degree=lab.groups_chosen().degree).at_a_fitted_group()

    def at_a_fitted_group(self, step: int = 0) -> Lab:
        """Return the lab with the next group that can be fitted picked, so many steps on."""
        groups = (self.groups_chosen() if self.request.criterion else _grouped(self.original(), self.request)).groups
        places = [place for place, group in enumerate(groups) if not group.reason and self._can_show(place)]
        places = places or [place for place, group in enumerate(groups) if not group.reason]
        return replace(self, group=places[(bisect_left(places, self.group) + step) % len(places)]).refitted()

    def _can_show(self, place: int) -> bool:
        assert self.samples and self.samples.groups
        return len(self.samples.groups.rows[place]) > self.degree or self.request.ridge is not None

    def data(self) -> Data:
        return Data.behind(self.original(), self.request)

    def model(self) -> Model:
        return model_of(self.on_show(), self.request)

    def textbook_model(self) -> Model:
        """Return the model that every criterion but the advice is scored on."""
        return as_assumed(self.model(), self.request.assume)

    def all_samples(self) -> tuple[Samples, Floats, Floats]:
        return with_all_rows(self.on_show(), self.request)

    def selecting(self, criterion: str | None = None) -> Analysis:
        """Return the analysis in which a criterion chooses the degree: by default, the one in use."""
        request = self.request.changed(criterion=criterion or self.request.criterion, degree=None, ridge=None)
        return analyse(self.on_show(), request)

    def select(self, criterion: str | None = None) -> Selection:
        return selection_of(self.model(), self.request.changed(criterion=criterion or self.request.criterion))

    def analysis(self) -> Analysis:
        """Return what is on show. Under the advice, every degree is fitted with the noise that was judged."""
        if self.is_split:
            groups = self.grouped().groups
            return groups[self.group % len(groups)].analysis
        return _analysis_of(self.original(), self.request.changed(degree=self.degree_in_use), self.advised)

    def analysis_with_verdict(self) -> Analysis:
        """Return the same, with the verdict too if the degree on show is the answer of the criterion in use."""
        can_have_one = (self.recipe or self.request.criterion) and self.request.ridge is None and not self.is_split
        if can_have_one and (chosen := self.selecting()).degree == self.degree_in_use:
            return chosen
        return self.analysis()

    def fit(self) -> Fit:
        return self.analysis().fit

    def hand_fit(self) -> HandFit:
        return self.hand.at_degree(self.model(), self.degree_in_use)

    def validation(self, analysis: Analysis) -> Validation | None:
        """Whoever guesses has only what the criteria have, and so gets no fresh samples."""
        return analysis.hold_out if self.hidden else analysis.validation

    # Changes

    def asking(self, **changes: Any) -> Lab:
        """Return the lab with these fields of its request changed."""
        if changes.get("log") and self.recipe:
            raise InputError("logarithms are for measured data: this has a truth, in x and y themselves")
        return replace(self, request=self.request.changed(**changes))

    def with_recipe(self, **changes: Any) -> Lab:
        assert self.recipe is not None
        recipe = replace(self.recipe, **changes)
        if recipe == self.recipe:
            return self
        lab = replace(self, recipe=recipe, samples=None, saved=False)
        return lab.asking(move="", exclude="") if self.edited else lab

    def with_degree_step(self, step: int) -> Lab:
        if self.require_data().degree_in_use == self.max_degree and step > 0:
            way_on = ": ridge, on ], goes higher" if self.max_degree < MAX_DEGREE else ""
            raise InputError(f"degree {self.max_degree} is the highest that this data allows{way_on}")
        if self.degree_in_use == 0 and step < 0:
            raise InputError("degree 0 is the lowest")
        return self.asking(degree=max(0, min(self.degree_in_use + step, self.max_degree)))

    def refitted(self) -> Lab:
        """Return the lab with its axes around the samples and the points."""
        if self.recipe and (self.empty or (self.n > _QUICK and not self.hidden)):
            window = around_truth(self.recipe)
        else:
            window = around_samples(self.model(), () if self.hidden else self.points)
        return replace(self, window=window, zoomed=False, magnified=0)

    def kept_in_view(self) -> Lab:
        """After new samples are drawn, the axes hold still unless they would cut some off, or be half empty."""
        if self.zoomed:
            return self
        refitted = self.refitted()
        return self if self.window.suits(refitted.window) else refitted


_grouped, _groups_chosen = lru_cache(maxsize=2)(analyse_groups), lru_cache(maxsize=1)(analyse_groups)


@lru_cache(maxsize=1)
def _analysis_of(samples: Samples, request: Request, is_advised: bool) -> Analysis:
    """The picture and the readings both ask for it."""
    model = model_of(samples, request)
    if samples.n > BLOCK:
        model.ladder(min(USUAL_HIGHEST, model.counts.max_degree))  # so that stepping among these degrees is free
    if not is_advised:
        return analyse(samples, request)
    if request.ridge is None and (advised := analyse(samples, request.changed(degree=None))).degree == request.degree:
        return advised
    return analyse(samples, request.changed(assume=request.assume or AUTO))
