"""One voter's marks, which can never be too many."""

from ballotmesh.model.manifest import Contest, PlainBallot, Selection, Style


class BallotPaper:
    def __init__(self, style: Style) -> None:
        self.style = style
        self._marks: dict[str, set[str]] = {contest.id: set() for contest in style.contests}

    def marked(self, contest: Contest) -> list[Selection]:
        return [one for one in contest.selections if one.id in self._marks[contest.id]]

    def toggle(self, contest: Contest, selection: Selection) -> bool:
        """False, with nothing changed, if the mark would be one too many. A single mark moves."""
        marks = self._marks[contest.id]
        if selection.id in marks:
            marks.remove(selection.id)
            return True
        if contest.limit == 1:
            marks.clear()
        if len(marks) >= contest.limit:
            return False
        marks.add(selection.id)
        return True

    def as_ballot(self, ballot_id: str) -> PlainBallot:
        marks = {contest_id: frozenset(ids) for contest_id, ids in self._marks.items()}
        return PlainBallot(ballot_id, self.style.id, marks)
