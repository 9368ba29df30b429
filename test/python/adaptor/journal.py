import optuna


def journal(path):
    """Optuna 4 renamed the class, and moved it."""
    if optuna.__version__.startswith("3."):
        return optuna.storages.JournalStorage(optuna.storages.JournalFileStorage(path))
    return optuna.storages.JournalStorage(optuna.storages.journal.JournalFileBackend(path))
