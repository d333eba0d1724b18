"""Which versions applications get, and what is said where there are none."""

import hashlib

import pytest

from plugins.module_utils._catalog.catalog import load
from plugins.plugin_utils._report.text import describe
from tests.worlds import decision, finding, ids, native, plan, query, with_target, wsl

ROW = {"check": "import mine", "start": "mine --serve"}


def own(**rows):
    return {"apps": ",".join(rows), "catalog_extra": {"apps": {name: {**ROW, **row} for name, row in rows.items()}}}


def with_systemd(facts):
    return {**facts, "services": ["rocm-comfyui.service"]}


@pytest.mark.parametrize(
    ("host", "apps", "rocm", "torch", "python", "titles"),
    [
        (native, "finetune,whisper", "10.2.0", "2.15.0", "3.12", ["Fine-tuning", "Whisper"]),
        (wsl, "[ComfyUI, finetune]", "10.1.0", "2.14.0", "3.12", ["ComfyUI", "Fine-tuning"]),
        (native, "vllm", "10.2.0", "2.14.0", "3.14", ["vLLM"]),
        (wsl, "vllm", "10.2.0", "2.14.0", "3.14", ["vLLM"]),
        (native, "llama.cpp", "10.0.0", "", "3.12", ["llama.cpp (ROCm)"]),
        (native, "llama_cpp_vulkan", None, "", "3.12", ["llama.cpp (Vulkan)"]),
        (native, "whisper,llama-cpp", "10.2.0", "2.15.0", "3.12", ["Whisper", "llama.cpp (Vulkan)"]),
        (wsl, "whisper,llama_cpp", "10.0.0", "2.13.0", "3.12", ["Whisper", "llama.cpp (ROCm)"]),
    ],
)
def test_the_versions_suit_all(host, apps, rocm, torch, python, titles):
    found = plan(host(), apps=apps)
    assert (found["verdict"], found["rocm_version"], found["env"]["python_version"]) == ("ready", rocm, python)
    assert (found["torch"]["version"] or "").partition("+")[0] == torch
    assert [app["title"] for app in found["apps"]] == titles


@pytest.mark.parametrize("target", ["gfx803", "gfx900", "gfx906", "gfx90c", "gfx942"])
def test_cards_without_a_rocm_build_get_vulkan_and_nothing_from_amd(target):
    made = decision(with_target(native(), target), apps="llama_cpp")
    assert (made.plan["verdict"], made.plan["route"], made.steps["pytorch"]["build"]["sdk"]) == (
        "ready",
        "no_rocm",
        None,
    )
    assert "vulkan" in made.steps["apps"]["files"][0]["url"]
    assert made.steps["validate"]["enabled"]


@pytest.mark.parametrize("changes", [{"glibc": "2.36"}, {}])
def test_vulkan_serves_where_the_rocm_build_does_not_fit(changes):
    found = plan({**native(), **changes}, apps="llama_cpp", **({} if changes else {"version": "10.2"}))
    assert [app["title"] for app in found["apps"]] == ["llama.cpp (Vulkan)"]
    assert found["rocm_version"] is None


@pytest.mark.parametrize(
    ("facts", "settings", "id", "words"),
    [
        (native(), {"apps": "comfy"}, "setting_invalid", "Did you mean comfyui?"),
        (native(), {"apps": "vllm,whisper"}, "app_unavailable", "-e rocm_apps=vllm, and with -e rocm_apps=whisper"),
        (native(), {"apps": "llama_cpp,llama_cpp_vulkan"}, "app_unavailable", "Name one"),
        (native(), {"apps": "vllm", "torch_build": "cpu"}, "app_unavailable", "llama_cpp"),
        (with_target(native(), "gfx1030"), {"apps": "vllm"}, "app_unavailable", "llama_cpp"),
        (with_target(native(), "gfx803"), {"apps": "whisper"}, "gpu_unsupported", "-e rocm_apps=llama_cpp"),
        (
            with_target(wsl(), "gfx803"),
            {"apps": "llama_cpp"},
            "app_unavailable",
            "gfxlab windows -e rocm_apps=llama_cpp",
        ),
        (native(), {"apps": "whisper", "framework": "jax"}, "app_unavailable", "Leave rocm_framework out"),
        (native(), {"apps": "vllm", "torch_version": "2.15"}, "app_versions_conflict", "Without rocm_torch_version"),
        (native(), {"apps": "vllm", "env_type": "venv"}, "app_versions_conflict", "With rocm_env_type=conda"),
        (native(), {"apps": "finetune", "version": "6.2"}, "app_versions_conflict", "10.2.0, 10.1.0"),
        (
            native(),
            {"apps": "whisper", "torch_source": "pytorch"},
            "app_versions_conflict",
            "Without rocm_torch_source",
        ),
        (native(), {"apps": "comfyui", "python_version": "3.11"}, "app_versions_conflict", "Without rocm_python_v"),
        (native(), {"apps": "comfyui", "python_version": "3.11", "torch_build": "cpu"}, "app_unavailable", "=3.13"),
        (native(), own(a={"torch": "<2.12"}, b={"torch": ">=2.14"}), "app_versions_conflict", "With a in an env"),
        (native(), own(a={"packages": ["x<2"]}, b={"packages": ["X>=2"]}), "app_versions_conflict", "two environments"),
        (native(), {"apps": "comfyui", "apps_service": True}, "app_service_unavailable", "start command"),
        (native(), {"apps": "comfyui", "apps_listen": "0.0.0.0:80"}, "setting_invalid", "without a port"),
        (native(), {"framework": "none"}, "setting_invalid", "Leave it out"),
    ],
)
def test_a_refusal_says_what_would_work(facts, settings, id, words):
    found = plan(facts, **settings)
    assert (found["verdict"], found["actions"]) == ("blocked", [])
    assert words in finding(found, id)["remedy"]


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("transformers==4.57.1", "blocked"),
        ("Transformers <5", "blocked"),
        ("transformers~=4.40", "blocked"),
        ("transformers==4.*", "blocked"),
        ("transformers==5.*", "ready"),
        ("transformers>5.25", "ready"),
        ("transformers", "ready"),
        ("transformers==4.40; python_version < '3.9'", "ready"),
    ],
)
def test_the_users_own_lines_are_held_against_the_applications(line, verdict):
    assert plan(native(), apps="finetune", pip_packages=[line])["verdict"] == verdict


def test_triton_gets_its_compiler_once_and_only_on_a_gpu():
    facts = {**native(), "build_files": []}
    assert [each for each in plan(facts, apps="finetune")["actions"] if "gcc" in each] == [
        "install gcc, g++ and libc6-dev"
    ]
    assert (
        "gcc" in decision(facts, apps="finetune", version="10.0", torch_version="2.11").steps["apps"]["system_packages"]
    )
    assert "gcc" not in str(plan(facts, apps="finetune", torch_build="cpu")["actions"])
    assert "gcc" in finding(plan({**facts, "apt": None}, apps="finetune"), "app_needs_system_packages")["evidence"]


def test_one_install_meets_the_applications_and_the_user():
    (install,) = decision(native(), apps="whisper", pip_packages=["rich"]).steps["packages"]["pip"]
    assert install["requirements"] == ["openai-whisper>=20250625", "huggingface-hub", "safetensors", "rich"]


def test_a_row_of_the_users_takes_part_in_the_choice():
    row = {"torch": "<2.13", "pythons": ["3.13"], "variables": ["A={site}/a", "B=1"], "system_packages": ["sox"]}
    made = decision(native(), variables={"B": "2"}, **own(mine=row))
    assert (made.plan["torch"]["version"], made.plan["env"]["python_version"]) == ("2.12.0+rocm10.1.0", "3.13")
    assert made.plan["environment"]["A"].endswith("python3.13/site-packages/a")
    assert made.plan["environment"]["B"] == "2"
    assert made.steps["apps"]["system_packages"] == query(**own(mine=row))["system_packages"] == ["sox"]
    assert made.steps["validate"]["expected"]["apps"] == [{"name": "mine", "title": "mine", **ROW}]
    assert plan(native(), torch_build="cpu", **own(mine=row))["env"]["python_version"] == "3.13"


@pytest.mark.parametrize(
    "row",
    [
        {"check": " "},
        {"torch": "2.7"},
        {"pythons": [3.10]},
        {"platforms": ["macos"]},
        {"targets": ["gfx9999"]},
        {"packages": ["--index-url https://example.test"]},
        {"variables": ["A B=1"]},
        {"variables": ["HF_TOKEN=hunter2"]},
        {"folders": ["../up"]},
        {"commands": ["../x=y"]},
        {"commands": ["python=y"]},
        {"service": "none"},
        {"url": "https://me:hunter2@example.test/a.zip"},
    ],
)
def test_a_wrong_row_is_refused_with_its_field(row):
    found = plan(native(), **own(mine=row))
    assert f"apps.mine.{next(iter(row))}" in found["findings"][0]["evidence"]
    assert (found["verdict"], "hunter2" in str(found["findings"])) == ("blocked", False)


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"apps": "finetune,llama_cpp"}, "rocm-pytorch"),
        ({"apps": "llama_cpp_vulkan"}, "rocm-llama_cpp"),
        ({"apps": "vllm"}, "rocm-vllm"),
        ({"apps": "vllm", "env_name": "serve"}, "serve"),
        ({"framework": "jax"}, "rocm-jax"),
    ],
)
def test_some_get_an_environment_of_their_own(settings, name):
    assert query(**settings)["env_path"].endswith(f"/{name}")


def test_mirrors_are_used():
    mirrors = {"mirror_github": "https://git.example.test", "mirror_torch": "https://amd.example.test"}
    files = decision(native(), apps="comfyui,llama_cpp", **mirrors).steps["apps"]["files"]
    assert [each["url"].split("/")[2:4] for each in files] == [
        ["git.example.test", x] for x in ("Comfy-Org", "ggml-org")
    ]
    assert "amd.com" not in str(decision(native(), apps="vllm", **mirrors).steps)


def test_a_server_is_on_loopback_unless_asked():
    def listens(**settings):
        made = decision(native(), apps="comfyui", **settings)
        words = made.steps["apps"]["files"][0]["commands"]["comfyui"]
        return words[words.index("--listen") + 1], "--cpu" in words, "app_open_to_network" in ids(made.plan)

    assert listens() == ("127.0.0.1", False, False)
    assert listens(torch_build="cpu") == ("127.0.0.1", True, False)
    assert listens(apps_listen="0.0.0.0") == ("0.0.0.0", False, True)


def test_the_service_follows_the_settings():
    facts = with_systemd(native())

    def states(apps="comfyui", **settings):
        step = decision(facts, apps=apps, **settings).steps["apps"]
        for each in (each for service in step["services"] for each in service["files"]):
            facts["files"][each["path"]] = hashlib.sha256(each["content"].encode()).hexdigest()
            facts["units"] = [{"name": "rocm-comfyui.service", "env": facts["env"]["path"], "user": "student"}]
        return [each["state"] for each in step["services"]]

    assert states() == []
    assert "setting_ignored" in ids(plan(facts, apps="whisper", apps_service=True), "warning")
    assert [states(apps_service=True), states(apps_service=True)] == [["restarted"], []]
    facts["services"] = []
    assert states(apps_service=True) == ["started"]
    assert states(apps_service=True, apps_listen="0.0.0.0") == ["restarted"]
    assert [states(), states()] == [["stopped"], []]
    assert [states(apps_service=True), states("none"), states("none")] == [["restarted"], ["stopped"], []]


def test_an_environment_keeps_its_applications_until_others_are_named():
    facts, stored = native(), decision(native(), apps="whisper").steps["pytorch"]["expected"]
    kit = {"variables": {}, "miopen_cache": "", "guard": True, "check": "", "expected": stored}
    facts["env"] |= {"kind": "conda", "python_version": "3.12", "packages": {"pip": "25"}, "kit": kit}
    facts["versions"] = None
    assert [app["name"] for app in plan(facts)["apps"]] == ["whisper"]
    assert "openai-whisper" in " ".join(plan(facts)["actions"])
    assert plan(facts, apps="none")["apps"] == []


def test_the_summary_ends_with_the_start_commands():
    facts = native()
    found = plan(facts, apps="whisper,comfyui", apps_dir="/data/ai")
    assert describe({"plan": found, "facts": facts, "validation": None, "findings": []}, "outcome")[-2:] == [
        "Start        whisper AUDIO_FILE --model small",
        "             comfyui  # then open http://127.0.0.1:8188; models go into /data/ai/comfyui/models",
    ]


@pytest.mark.parametrize(("host", "rocm", "version"), [(native, "10.2.0", "0.11.2"), (wsl, "10.1.0", "0.11.1")])
def test_the_four_packages_of_jax_have_one_version(host, rocm, version):
    build = decision(host(), framework="jax").steps["pytorch"]["build"]
    assert build["sdk"]["requirements"] == [f"rocm[libraries,device-gfx1100]=={rocm}"]
    assert build["installs"][0]["requirements"][1:] == [
        *(f"jax-rocm10-{part}=={version}+rocm{rocm}" for part in ("plugin", "pjrt")),
        *(f"{name}=={version}" for name in ("jax", "jaxlib")),
    ]


@pytest.mark.parametrize("name", sorted({row.app for row in load().apps.values()}))
def test_every_card_gets_the_application_or_a_reason(name):
    for target in load().gpus:
        found = plan(with_target(native(), target), apps=name)
        assert [app["name"] for app in found["apps"]] == [name] or ids(found, "blocker"), target
