"""Generates types from the served schema with no flags, compiles the example and runs it."""

import os
import shutil
import subprocess

import pytest

from belief_journal import conf
from example_project.servers import ROOT
from example_project.site import Site

pytestmark = pytest.mark.skipif(
    not os.environ.get("TEST_PACKAGE"), reason="it downloads packages; set TEST_PACKAGE=1"
)

TOUR = """
import { tour } from "./example.js";
console.log((await tour(...process.argv.slice(1))).join("\\n"));
"""


def test_the_typescript_example_compiles_and_runs(configure, tmp_path):
    folder = shutil.copytree(ROOT / "example_project/typescript", tmp_path / "typescript")

    def run(*command):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    reach = {name: getattr(conf.settings(), name) for name in ("REDIS_CLUSTER", "KEY_PREFIX")}
    site = Site(tmp_path, conf.settings().REDIS_URL, AUTO_RECONCILE=False, **reach)
    site.manage("migrate")
    key = site.manage("belief_key", "create", "desk", "--agent", "support:*").split()[-1]
    run("npm", "install", "--no-audit", "--no-fund")
    web, address = site.web()
    with web:
        run("npx", "openapi-typescript", f"{address}/api/schema/", "-o", "schema.d.ts")
        run("npx", "tsc")
        printed = run("node", "--input-type=module", "--eval", TOUR, address, key)
    assert printed.splitlines() == [
        "ticket 7, 1 more, diet v1",
        "Dana has a cat",
        "Dana lives in Lima.",
        "Dana prefers calls",
    ]
    schemas = (folder / "schema.d.ts").read_text().partition("export interface components")[2]
    assert "Record<string, never>" not in schemas.partition("export type $defs")[0]
