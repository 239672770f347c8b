"""A chapter's exercises, with the solutions that it prints under them."""

import re
from dataclasses import dataclass

from scripts import run_notebooks as notebooks


@dataclass(frozen=True)
class Exercise:
    id: str  # of the reader's cell
    name: str
    stub: str
    solution: str

    def answered(self, code):
        """The reader's cell, with `code` in place of the function that it asks for."""
        return notebooks.UNSOLVED.sub(lambda _: code, self.stub)


def read_exercises(notebook):
    exercises = []
    for cell in notebook.cells:
        if notebooks.is_exercise(cell):
            task = cell
        elif "solution" in cell.metadata.get("tags", []):
            [name] = notebooks.UNSOLVED.findall(task.metadata.stub)
            code = re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL)[0]
            exercises.append(Exercise(task.id, name, task.metadata.stub, code))
    return exercises
