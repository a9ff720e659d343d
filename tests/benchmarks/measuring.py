import statistics
import subprocess
import time


def row(*cells, heading=False):
    print(("\n| " if heading else "| ") + " | ".join(map(str, cells)) + " |", flush=True)
    if heading:
        print("|---" * len(cells) + "|")


def ms(seconds):
    return f"{seconds * 1e3:,.{2 if seconds < 1e-3 else 1 if seconds < 0.1 else 0}f} ms"


def side_by_side(*functions, rounds=5):
    """Median seconds of each, run in turn so that drift in the machine hits all alike."""
    times = [[] for _ in functions]
    for _ in range(rounds):
        for function, own in zip(functions, times, strict=True):
            start = time.perf_counter()
            function()
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def process(*command):
    return lambda: subprocess.run(list(map(str, command)), check=True, capture_output=True)
