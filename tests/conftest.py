from hypothesis import HealthCheck, settings

from podarki.cli.locale import compile_catalogues

# Seeded, and with no deadline: the first example may have to wait for a kernel to compile.
settings.register_profile(
    "podarki",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("podarki")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        compile_catalogues()
