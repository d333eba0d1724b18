"""What the command gfxlab makes of its words. tests/integration/test_command.py has it at work."""

import ast
import json
import os
import re
import signal
import socket
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import tomllib
from ansible.cli.playbook import PlaybookCLI

from plugins._command import given, parsing, playbook, servers
from plugins._command.main import COMMANDS, main
from plugins.module_utils._env import added
from plugins.module_utils._formats import last_validation, saved_file, undo
from plugins.module_utils._observe.env.contents import mark_of, site_packages
from plugins.plugin_utils._report.ending import ending
from plugins.plugin_utils._request import portable, wording
from plugins.plugin_utils._request.request import parse
from plugins.plugin_utils._request.settings import NAMES
from plugins.plugin_utils._request.start_line import Start
from tests.lab import supplies
from tests.lab.cache import write
from tests.unit.test_saved_settings import home, make, setup  # noqa: F401
from tests.worlds import decide, wsl
from tools.launcher import program
from tools.launcher.workspace import CHECKOUT

ENTRY = "import sys; from plugins._command.main import main; sys.exit(main())"
SERVER = f"{sys.executable} -m http.server --bind 127.0.0.1"


@pytest.fixture
def typed(monkeypatch, capsys):
    """Type a line. Returns the playbook and our variables for it, or else the exit status and the text."""
    monkeypatch.setenv(wording.VARIABLE, "gfxlab")
    for name in ("CONDA_PREFIX", "VIRTUAL_ENV"):
        monkeypatch.delenv(name, raising=False)
    calls = []
    monkeypatch.setattr(playbook, "run", lambda name, words, **_: calls.append((name, words)) or 0)

    def run(*words):
        calls.clear()
        status, printed = (
            main([each for word in words for each in (word.split() if isinstance(word, str) else word)]),
            capsys.readouterr(),
        )
        run.said, run.given = printed.out + printed.err, calls[0][1] if calls else None
        if not calls:
            return status, run.said
        return calls[0][0], {name.removeprefix("rocm_"): value for name, value in calls[0][1].own.items()}

    return run


def process(*words, **options):
    variables = {**os.environ, "PYTHONPATH": str(CHECKOUT), **options.pop("env", {})}
    return subprocess.run(
        [sys.executable, "-Bc", ENTRY, *words], env=variables, capture_output=True, text=True, **options
    )


@pytest.mark.parametrize("name", COMMANDS.commands)
def test_each_command_has_help_with_settings_that_exist(typed, name):
    status, text = typed(name, "--help")
    assert (status, "--name" in text or name in ("settings", "completion", "merge")) == (0, True)
    assert {*re.findall(r"rocm_\w+", text)} <= {*NAMES}


def test_the_help_has_every_playbook_and_nothing_for_developers(typed):
    listed = re.findall(r"(?m)^  (\w+)  ", typed("help")[1])
    assert {path.stem for path in CHECKOUT.glob("playbooks/*.yml")} <= set(listed)
    assert {"test", "lint", "bench"}.isdisjoint(listed)


def test_the_starter_installs_what_the_wheel_needs():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    assert project["dependencies"] == list(program.DEPENDENCIES)
    assert project["optional-dependencies"]["windows"] == list(program.FOR_WINDOWS)


def test_all_of_ansibles_options_pass_through(typed):
    (real := PlaybookCLI(["ansible-playbook"])).init_parser()
    theirs = {name: action.nargs != 0 for action in real.parser._actions for name in action.option_strings}
    ours = {
        name: names in parsing.WITH_VALUE
        for names in (*parsing.WITH_VALUE, *parsing.FLAGS)
        for name in names.split("/")
    }
    assert {name for name in theirs if ours.get(name) != theirs[name]} == {"-h", "--help", "--version"}
    assert typed("setup -vv -erocm_proxy=http://p:1 whisper -i hosts -K own.yml") == ("setup", {"apps": ["whisper"]})
    assert typed.given.arguments()[:-1] == [
        *("own.yml", "--verbose", "--verbose", "--extra-vars=rocm_proxy=http://p:1", "--inventory=hosts"),
        "--ask-become-pass",
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("plan --apps whisper", "There is no option --apps. The form is: gfxlab plan [APP or FOLDER]... [--cpu]"),
        ("setup --rocm", "requires an argument. The form is"),
        (
            "uninstall paper",
            "The form is: gfxlab uninstall [--yes] [--all] [--all-users] [--with-packages] [--name NAME]",
        ),
        ("run", "The form is: gfxlab run [--name NAME] COMMAND..."),
        ("uninstall --name=", "it is empty"),
        ("setup rocm_version=7.2", "Write -e before each setting: gfxlab setup -e rocm_version=7.2"),
        ("setup requirements.txt", "gfxlab setup -r requirements.txt"),
        ("setup --rocm 10.2 -e rocm_version=7.2", "rocm_version is given twice"),
        ("setup -e rocm_jupyter=1", "Did you mean rocm_tools_jupyter?"),
        ("setup -e rocm_comfyui_version=0.47.0", "rocm_comfyui_version is not a setting"),
        ("setup --tags validate", "nothing would run"),
        ("setup -tROCM_VALIDATE", "nothing would run"),
        ("setup -t rocm_tools,rocm_pakages", "nothing would run"),
        ("report --tags rocm_audt", "Report has no tag rocm_audt"),
        ("add -e .", "Name a package"),
        ("add x -i hosts", "edit the inventory"),
        ("instal", "Did you mean setup?"),
        ("Setup", "Did you mean setup?"),
        ("docter", "Did you mean doctor?"),
        ("activate", "Did you mean shell?"),
    ],
)
def test_a_wrong_line_gets_one_line(typed, line, words):
    status, text = typed(line)
    assert (status, words in text, text.count("\n")) == (2, True, 1), text


def test_e_is_read_as_ansible_reads_it(typed, home):  # noqa: F811
    assert typed("setup -e", ["{rocm_variables: {ROCM_PATH: /opt/rocm}}"], "--tags mine,rocm_validate") == ("setup", {})
    write(
        home / "a.yml", "\ufeffrocm_apps:\r\n  - whisper\r\nsecret: !vault |\r\n  $ANSIBLE_VAULT;1.1;AES256\r\n  00\r\n"
    )
    texts = ["@a.yml", "a='1 2' b=3", "@missing.yml", "{broken"]
    assert given.variables_in(texts).items() >= {"rocm_apps": ["whisper"], "a": "1 2", "b": "3"}.items()


def test_words_become_settings_and_stay_text(typed, home):  # noqa: F811
    wanted = {"torch_build": "cpu", "version": "7.10", "python_version": "3.10", "pip_requirements": ["a.txt"]}
    wanted |= {"env_name": "b", "apps": ["comfyui", "llama_cpp"]}
    assert typed("setup ComfyUI llama.cpp --cpu --rocm 7.10 --python 3.10 -r a.txt --name b") == ("setup", wanted)
    typed("project", ["a {{ b }}"])
    value = json.loads(typed.given.arguments()[-1].partition("=")[2])
    assert value == {"rocm_project_folder": {"__ansible_unsafe": f"{home}/a {{{{ b }}}}"}}
    assert typed("forget a,b -e x=1 rocm_version=10.2")[1] == {"__rocm_forget": ["a", "b", "rocm_version"]}


@pytest.mark.parametrize(
    ("word", "is_text"), [("No module named cv2", True), ("hipErrorNoDevice", True), ("gone.txt", False)]
)
def test_doctor_takes_a_text_too(typed, monkeypatch, word, is_text):
    seen = []
    monkeypatch.setattr(playbook, "run", lambda _, words: seen.append(Path(words.own["rocm_error_log"]).exists()) or 0)
    typed("doctor", [word])
    assert seen == [is_text]


def test_it_takes_the_activated_environment_else_the_only_one_else_the_default(typed, monkeypatch, home):  # noqa: F811
    assert typed("setup") == ("setup", {})
    paper = setup(env_name="paper")
    for name in ("setup", "plan", "freeze", "doctor -e rocm_error_log=x", "repair", "rollback", "forget"):
        assert (typed(name)[1]["env_name"], "paper (the only one)" in typed.said) == ("paper", True)
    assert typed("setup vllm") == ("setup", {"apps": ["vllm"]})
    assert typed("setup -e rocm_env_type=venv") == typed("setup -i hosts") == ("setup", {})
    make(home / ".venvs/old")  # as from before settings were saved
    assert typed("freeze") == (1, "error: You have several environments. Add --name with one of: paper, old\n")
    assert typed("freeze --name old")[1] == {"env_type": "venv", "env_path": f"{home}/.venvs/old"}
    setup()
    assert (typed("freeze"), "rocm-pytorch (the default)" in typed.said) == (("freeze", {}), True)
    monkeypatch.setenv("CONDA_PREFIX", f"{paper}.versions/1")
    assert (typed("freeze")[1], "paper (activated)" in typed.said) == ({"env_name": "paper"}, True)
    assert "Did you mean paper?" in typed("run --name papre true")[1]


def test_uninstall_takes_no_more_than_is_meant(typed, monkeypatch):
    path = setup(env_name="class", env_path="~/shared/class", env_shared=True, user="root")
    assert typed("uninstall") == ("uninstall", {})
    for line in ("uninstall --name class", "uninstall -e rocm_env_name=class"):
        assert typed(line)[1].items() >= {"env_path": path, "env_shared": True}.items()
    default = setup()
    assert (typed("uninstall")[1], typed("uninstall --all")[1]) == ({"env_path": default}, {})
    assert typed("uninstall -e rocm_uninstall_all_users=false")[1]["env_path"] == default
    assert typed("uninstall --name typo")[1] == {"env_name": "typo"}
    monkeypatch.setenv(wording.VARIABLE, "./run")
    assert typed("uninstall")[1] == {}


def test_a_windows_environment_gets_the_same_commands(typed, home):  # noqa: F811
    write(python := home / "c/Users/Li/rocm-pytorch/python.exe", "")
    write(python.with_name("python312.dll"), "")
    write(saved_file.path_for(path := str(python.parent)), saved_file.text_of(path, "{}", is_windows=True))
    assert (typed("add timm")[0], typed.given.own["rocm_windows_env_path"], typed("setup")) == (
        "windows",
        path,
        ("setup", {}),
    )
    setup()
    assert typed("rollback --name windows:rocm-pytorch")[1] == {"windows_env_path": path}
    assert (typed("plan --name windows:rocm-pytorch")[0], typed.given.is_dry) == ("windows", True)


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("add pandas", {"pip_packages": ["timm<2", "Py_YAML", "pandas"]}),
        ("add TIMM[a,b]>=1,<3,rich", {"pip_packages": ["TIMM[a,b]>=1,<3", "Py_YAML", "rich"]}),
        ("add Llama.cpp", {"apps": ["whisper", "llama_cpp"]}),
        ("add whisper", {}),
        ("remove py-yaml Whisper jq", {"pip_packages": ["timm<2"], "apps": [], "conda_packages": []}),
        ("update rocm", {"version": "auto", "torch_version": ""}),
    ],
)
def test_add_and_remove_edit_the_saved_lists(typed, line, changed):
    setup(pip_packages=["timm<2", "Py_YAML"], conda_packages="jq", apps="whisper")
    name, variables = typed(line)
    assert (name, variables.pop("__rocm_edit")["verb"], variables) == ("setup", line.split()[0], changed)


def test_setup_adds_its_applications_and_stays_in_that_environment(typed):
    setup(apps="whisper")
    assert typed("setup comfyui")[1] == {"apps": ["whisper", "comfyui"]}
    setup(apps=["whisper", "llama_cpp"])
    assert typed("remove whisper")[1]["env_name"] == "rocm-pytorch"  # llama.cpp alone would get a folder of its own


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("add comfui", "Did you mean comfyui?"),
        ("add torch", "gfxlab update rocm"),
        ("add ==1", "does not name a package"),
        ("remove tim", "Did you mean timm?"),
        ("remove torch", "gfxlab uninstall"),
        ("update rich", "gfxlab add rich"),
        ("setup pandas", "gfxlab add pandas"),
        ("start", "has no application with a server"),
    ],
)
def test_what_cannot_be_done_says_what_can(typed, line, words):
    setup(pip_packages="timm")
    status, text = typed(line)
    assert (status, words in text) == (1, True), text


def test_update_of_an_application_takes_the_environment_that_has_it(typed):
    setup()
    row = {"name": "comfyui", "title": "ComfyUI", "check": "comfyui", "start": "comfyui"}
    write(
        Path(setup(env_name="art", apps="comfyui"), "share/gfxlab-rocm/check/expected.json"),
        json.dumps({"apps": [row]}),
    )
    assert typed("update comfyui")[1]["env_name"] == "art"


def test_add_does_not_guess_the_settings_of_an_environment_from_a_playbook(typed, home):  # noqa: F811
    make(home / ".conda/envs/course")
    assert "No settings are saved for course" in typed("add timm")[1]


def test_run_passes_arguments_status_and_signals_and_leaves_the_other_environment(home):  # noqa: F811
    one, other = Path(setup(env_name="it's {one}")), Path(setup(env_name="other"))
    write(one / "etc/conda/activate.d/a.sh", "export A=1\n")
    write(one / "conda-meta/state", '{"env_vars": {"B": "$x y"}}')
    write(other / "etc/conda/deactivate.d/c.sh", "unset C\n")
    active = {"CONDA_PREFIX": str(other), "C": "3", "PATH": f"{other}/bin:/usr/bin:/bin"}
    script = 'echo "$A|$B|$C|$PATH|$1|$2"; exit 7'
    done = process("run", "--name", one.name, "sh", "-c", script, "-", "--name", "a  $b", env=active)
    assert (done.returncode, done.stdout) == (7, f"1|$x y||{one}/bin:/usr/bin:/bin|--name|a  $b\n")
    assert process("run", "sh", "-c", "kill -PIPE $$", env=active).returncode == -signal.SIGPIPE
    assert process("run", "false", env=active).stderr.endswith("To look for the cause: gfxlab doctor -- false\n")
    forwarded = "sleep 60 & trap 'kill $!; exit 0' TERM; kill $PPID; wait; exit 1"
    assert process("run", "sh", "-c", forwarded, env=active).returncode == 0
    assert process("run", "nothing-like-it", env=active).returncode == 127


@pytest.mark.parametrize("shell", ["bash", *(pytest.param(name, marks=pytest.mark.long) for name in ("zsh", "fish"))])
def test_a_shell_has_the_environment_and_completes_names(home, shell):  # noqa: F811
    import pexpect

    path = Path(setup(env_name="paper"))
    write(path / "bin/hello", "#!/bin/sh\necho from-$A\n").chmod(0o755)
    write(path / "etc/conda/activate.d/a.sh", "export A=paper\n")
    write(home / "bin/gfxlab", f'#!/bin/sh\nPYTHONPATH={CHECKOUT} exec {sys.executable} -Bc "{ENTRY}" "$@"\n').chmod(
        0o755
    )
    write(home / "bin/hello", "#!/bin/sh\necho from-elsewhere\n").chmod(0o755)
    write(home / ".bashrc", 'PATH=~/bin:$PATH; eval "$(gfxlab completion bash)"\n')
    write(home / ".zshrc", 'PATH=~/bin:$PATH; autoload -U compinit; compinit -u; eval "$(gfxlab completion zsh)"\n')
    write(home / ".config/fish/config.fish", "set -x PATH ~/bin $PATH; gfxlab completion fish | source\n")
    program = "/bin/bash" if shell == "bash" else supplies.shells() / "env/bin" / shell
    variables = {**os.environ, "SHELL": str(program), "TERM": "dumb" if shell == "fish" else "xterm"}
    session = pexpect.spawn(
        str(home / "bin/gfxlab"), ["shell"], env=variables, encoding="utf-8", timeout=120, dimensions=(40, 200)
    )
    session.expect_exact("(paper) ")
    session.sendline("gfxlab run --name pa\thello; hello")
    session.expect("(?s)from-paper.*from-paper")
    session.sendline("gfxlab plan comf\t--nothing; exit 3")
    session.expect_exact("comfyui")
    session.expect(pexpect.EOF)
    assert session.wait() == 3


@pytest.fixture
def app():
    """An environment whose application is Python's own web server."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    path = Path(setup())
    write(
        path / "bin/web",
        f'#!/bin/sh\n[ "$1" != bad ] || {{ echo no such model; exit 1; }}\nsleep 600 &\nexec {SERVER} {port}\n',
    ).chmod(0o755)
    row = {"name": "web", "title": "Web", "start": f"web MODEL  # then open http://127.0.0.1:{port}"}
    write(path / "share/gfxlab-rocm/check/expected.json", json.dumps({"apps": [row]}))
    yield str(path), port
    for server in servers.running(str(path)):
        servers.end(server)


def test_a_server_starts_once_answers_rests_during_a_change_and_stops_whole(typed, app, monkeypatch):
    path, port = app
    assert "The form is: gfxlab start web MODEL" in typed("start")[1]
    status, text = typed("start web bad")
    assert (status, "no such model" in text, servers.running(path)) == (1, True, [])
    assert f"Open http://127.0.0.1:{port}\n" in typed("start web good")[1]
    assert ("running already" in typed("start web")[1], "other arguments" in typed("start web other")[1]) == (
        True,
        True,
    )
    (first,) = servers.running(path)
    own = servers.processes_of(first)
    assert (len(own), "GET /" in process("logs").stdout) == (2, True)

    seen = []
    monkeypatch.setattr(playbook, "run", lambda *_, **__: seen.append(len(servers.running(path))) or 2)
    assert [typed(line)[0] for line in ("plan", "setup --check", "setup")] == [2, 2, 2]
    (second,) = servers.running(path)
    assert (seen, second.arguments, second.pid in own, servers.processes_of(first)) == (
        [1, 1, 0],
        ["good"],
        False,
        set(),
    )
    assert ("has stopped" in typed("stop")[1], "is not running" in typed("stop web")[1]) == (True, True)


def test_another_programs_port_and_process_are_left_alone(typed, app):
    path, port = app
    with socket.create_server(("127.0.0.1", port)):
        assert f"--port {port + 1}" in typed("start web good")[1]
    note = {"schema": 1, "pid": os.getpid(), "identity": "of an earlier boot", "arguments": ["good"], "folder": "/"}
    write(servers.folder_of(path) / "web.json", json.dumps(note))
    assert "No server is running" in typed("stop")[1]


@pytest.mark.parametrize(
    ("line", "arguments", "words", "address"),
    [
        (
            "llama-server -m MODEL.gguf  # then open http://[::1]:8080",
            "-m a -c 9",
            "llama-server -m a -c 9",
            "[::1]:8080",
        ),
        (
            "vllm serve MODEL --host 0.0.0.0 --port 8000",
            "q --port=9",
            "vllm serve q --host 0.0.0.0 --port 8000 --port=9",
            "127.0.0.1:9",
        ),
        ("& 'C:\\Li''s\\Scripts\\comfyui'  # then open http://127.0.0.1:8188; more", "", "comfyui", "127.0.0.1:8188"),
    ],
)
def test_a_start_line_is_filled(line, arguments, words, address):
    start = Start.of({"name": "a", "title": "A", "start": line}).filled(arguments.split())
    assert (" ".join(start.words), start.address) == (words, f"http://{address}")


def test_the_ending_has_at_most_ten_lines_whatever_is_pending(monkeypatch):
    monkeypatch.setenv(wording.VARIABLE, "./run")
    plan = decide(wsl(), {"rocm_apps": "comfyui,whisper", "rocm_tools_jupyter": True}).plan
    plan["env"]["path"] += " 2"
    plan |= {"needs_login": True, "for_users": ["module load a"]}
    warnings = [{"severity": "warning", "summary": "S.", "remedy": "R.", "id": "w"}] * 9
    validation = {"status": "limited", "torch": None, "devices": [], "checks": [], "apps": [], "findings": warnings}
    lines = list(ending({"plan": plan, "validation": validation, "findings": []}, restart=True))
    assert (len(lines) <= 10, lines[-1]) == (
        True,
        "Next         ./run run --name 'rocm-pytorch 2' whisper AUDIO_FILE --model small",
    )


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        ("gfxlab", "Use gfxlab windows, or gfxlab doctor FILE. gfxlab.rocm keeps ~/gfxlab x."),
        ("./run", "Use ./run windows, or ./run doctor FILE. gfxlab.rocm keeps ~/gfxlab x."),
        (
            "",
            "Use ansible-playbook gfxlab.rocm.windows, or ansible-playbook gfxlab.rocm.doctor -e rocm_error_log=FILE. "
            "gfxlab.rocm keeps ~/gfxlab x.",
        ),
    ],
)
def test_a_message_names_the_command_that_the_user_has(monkeypatch, command, wanted):
    monkeypatch.setenv(wording.VARIABLE, command)
    assert wording.for_user("Use gfxlab windows, or gfxlab doctor FILE. gfxlab.rocm keeps ~/gfxlab x.") == wanted


def test_no_message_for_ones_own_machine_has_an_administrators_words():
    for_fleets = r"_fleet/(?!turn)|/(settings|anonymous|symptoms|containers|bundle|apt)\.py"
    found = []
    for path in (*CHECKOUT.glob("plugins/*_utils/**/*.py"), *CHECKOUT.glob("plugins/_command/*.py")):
        nodes = [] if re.search(for_fleets, str(path)) else list(ast.walk(ast.parse(path.read_text())))
        docs = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        texts = (str(node.value) for node in nodes if isinstance(node, ast.Constant) and id(node) not in docs)
        pattern = r"(?<!resolve) (hosts?|controller|route)\b|\./run (?!demo|project\))"
        found += [f"{path.name}: {text}" for text in texts if re.search(pattern, text)]
    assert found == []


def test_status_tells_of_a_first_setup_that_has_failed(typed, home):  # noqa: F811
    make(late := home / ".conda/envs/late")
    write(late / "bin/rocm-check", "# Version 1\n")
    make(early := home / ".conda/envs/early")
    write(mark_of(early), "")
    assert typed("status")[1].count("no setup has finished") == 2
    assert [each["state"] for each in json.loads(typed("status --json")[1])["environments"]] == ["unfinished"] * 2


def test_a_lock_carries_the_set_up_and_nothing_else(typed, home):  # noqa: F811
    given = {
        "rocm_variables": {"A": "1"},
        "rocm_pip_packages": ["timm", "x @ https://x/x.whl"],
        "rocm_mirror_preset": "tuna",
    }
    carried = portable.for_lock(parse(given).settings, {"apps": [{"name": "whisper"}]})
    assert carried == {"rocm_apps": ["whisper"], "rocm_pip_packages": ["timm"], "rocm_variables": {"A": "1"}}
    lock = {"schema": 3, "type": "venv", "python": "3.12", "conda": [], "pip": [], "local": []}
    lock["settings"] = {**carried, "rocm_apps_listen": "0.0.0.0"}
    settings = parse({"rocm_lock": lock, "rocm_variables": {"B": "2"}}).settings
    assert (settings.apps, settings.variables, settings.apps_listen) == (("whisper",), {"B": "2"}, "127.0.0.1")
    assert "rocm_lock" in parse({"rocm_lock": {**lock, "settings": {"rocm_variables": 1}}}).envs[0].problems
    setup(env_name="paper")
    assert typed("setup --lock", [str(write(home / "venv.json", json.dumps(lock)))])[1].keys() == {"lock"}


@pytest.mark.parametrize(
    ("name", "files", "outcome"),
    [
        ("rich", {"rich/__init__.py": "", "tests/a.py": "1/0"}, "import rich works"),
        ("rich", {"rich/__init__.py": "import libgl"}, ["import_failed"]),
        ("rich", {"rich/__init__.py": "", "rich.pth": ""}, []),
        ("rich", {"rich/__init__.py": "", "torch/extra.py": ""}, []),
        ("opt_einsum", {"opt_einsum.py": ""}, []),
    ],
)
def test_after_add_the_short_check_serves_only_where_nothing_else_can_have_changed(tmp_path, name, files, outcome):
    venv.create(prefix := tmp_path / "env", symlinks=True)
    site = site_packages(prefix)
    for package, own in {"torch": {"torch/__init__.py": "1/0"}, name: files}.items():
        for file, text in own.items():
            write(site / file, text)
        write(site / f"{package}-1.dist-info/RECORD", "".join(f"{file},,\n" for file in own))
    change = {"gone": {}, "came": {f"pip {name.replace('_', '-')}": {}}}
    for file in (undo.BEGUN, undo.DONE):
        undo.write(prefix / undo.FOLDER / "1" / file, change)

    def checked():
        found = added.check(str(prefix / "bin/python"), prefix, {}, 600)
        return found["output"] if isinstance(found, dict) else [each["id"] for each in found]

    assert checked() == []  # it has never passed
    (prefix / "share/gfxlab-rocm/check").mkdir(parents=True)
    last_validation.note(prefix, {"status": "passed", "findings": [], "devices": []})
    assert checked() == outcome
    undo.write(prefix / undo.FOLDER / "1" / undo.DONE, {**change, "gone": {"pip numpy": {}}})
    assert checked() == []
