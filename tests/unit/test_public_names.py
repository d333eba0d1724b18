"""A name that the manual has shown keeps working. --update-golden adds new ones to the snapshot."""

import ast
import re

import yaml

from plugins._command.main import COMMANDS
from plugins.plugin_utils._doctor.rules.table import RULES
from tests.patients import Patient
from tools.launcher.workspace import CHECKOUT

SNAPSHOT = CHECKOUT / "tests/golden/public-names.txt"
MANUAL = "".join(path.read_text() for folder in ("guide", "reference") for path in CHECKOUT.glob(f"docs/{folder}/*.md"))


def options(prefix, described):
    for name, option in described.items():
        yield f"{prefix} {name}"
        yield from (f"{prefix} {name}={choice}" for choice in option.get("choices", ()))
        yield from options(f"{prefix} {name}", option.get("suboptions") or option.get("contains") or {})


def plugins():
    """Those that the manual names and ansible-doc does not mark as internal, with what it says of them."""
    for path in (path for kind in ("modules", "filter", "callback") for path in CHECKOUT.glob(f"plugins/{kind}/*.py")):
        texts = {
            node.targets[0].id: yaml.safe_load(node.value.value) or {}
            for node in ast.parse(path.read_text()).body
            if isinstance(node, ast.Assign) and node.targets[0].id in ("DOCUMENTATION", "RETURN")
        }
        if "(internal)" in texts["DOCUMENTATION"]["short_description"] or not re.search(rf"[`.]{path.stem}\b", MANUAL):
            continue
        yield (name := f"{path.parent.name} {path.stem}")
        yield from options(f"{name} option", texts["DOCUMENTATION"].get("options", {}))
        yield from options(f"{name} returns", texts.get("RETURN", {}))
        fragments = texts["DOCUMENTATION"].get("extends_documentation_fragment", ())
        yield from (f"{name} option {each.split('.')[3]}" for each in fragments if each.count(".") == 3)


def roles():
    for path in CHECKOUT.glob("roles/*/meta/argument_specs.yml"):
        for entry, spec in yaml.safe_load(path.read_text())["argument_specs"].items():
            yield f"role {path.parent.parent.name} {entry}"
            yield from options("setting", spec["options"])
    tasks = "".join(path.read_text() for path in CHECKOUT.glob("roles/*/tasks/*.yml"))
    results = re.findall(r"(?:register: |set_fact:.*\n +)(rocm_\w+)", tasks)
    yield from (f"result {name}" for name in results if name in MANUAL)


def findings():
    """test_docs.py ties that page to the source."""
    cells = re.findall(r"^\| (`.*?`) \|", next(CHECKOUT.glob("docs/**/findings.md")).read_text(), re.MULTILINE)
    return (f"finding {id}" for id in (*re.findall(r"\w+", " ".join(cells)), *(rule.id for rule in RULES)))


def test_no_public_name_goes_and_none_comes_unnoticed(request, tmp_path):
    report, formats = Patient(tmp_path).set_up().doctor(), (CHECKOUT / "docs/reference/formats.md").read_text()
    parts = {"report": report, "plan": report["plan"], "diagnosis": report["diagnosis"]}
    parts |= {f"plan.{name}": report["plan"][name] for name in ("env", "torch")}
    names = {*plugins(), *roles(), *findings()}
    names |= {f"{part}.{key}" for part, data in parts.items() for key in data if f"`{key}`" in formats}
    names |= {f"playbook {path.stem}" for path in CHECKOUT.glob("playbooks/*.yml")}
    names |= {f"command {name}" for name in COMMANDS.commands}
    if request.config.getoption("--update-golden"):
        SNAPSHOT.write_text("".join(f"{name}\n" for name in sorted({*names, *SNAPSHOT.read_text().splitlines()})))
    released = set(SNAPSHOT.read_text().splitlines())
    assert sorted(released - names) == [], "Users rely on these."
    assert sorted(names - released) == [], "If these are meant to stay for good, run with --update-golden."
