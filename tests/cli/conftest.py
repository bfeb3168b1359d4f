from tests.cli.fixtures import in_an_empty_folder, shop  # noqa: F401
