"""Says for each case whether SQLAlchemy, and so Optuna, connects: with libpq, or with PyMySQL."""

import json
import os
import sys

from sqlalchemy import create_engine


def outcome(url: str, variables: dict[str, str]) -> str:
    os.environ.clear()
    os.environ.update(variables)
    try:
        engine = create_engine(url)
        engine.connect().close()
        engine.dispose()
    except Exception as error:
        return f"refuses: {error}"
    return "connects"


print(json.dumps([outcome(url, variables) for url, variables in json.loads(sys.argv[1])]))
