class Failure(Exception):
    """Something went wrong. `problem` says what, and `fix` says what to do about it."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem, fix)
        self.problem = problem
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.problem}\n  Fix: {self.fix}"


class InputError(Failure, ValueError):
    """An argument or a file is wrong."""
