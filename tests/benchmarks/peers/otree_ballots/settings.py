"""The oTree project that tests/benchmarks/ballots.py measures."""

SESSION_CONFIGS = [{"name": "ballots", "app_sequence": ["ballots"], "num_demo_participants": 1}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1, "participation_fee": 0}
LANGUAGE_CODE = "en"
SECRET_KEY = "only-for-the-benchmark"
