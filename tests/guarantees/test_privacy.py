"""Nothing private is published, from a record or from the machine that builds."""

import pytest

from tests.read.examples import EXAMPLES, bundle, file_of
from tests.support import row, tree

TOKEN = "ghp_" + "a1B2" * 9


def leaks(site, *secrets):
    files = tree(site.folder).items()
    return [(name, s) for name, data in files for s in secrets if str(s).encode() in data]


@pytest.mark.parametrize("example", EXAMPLES, ids=file_of)
def test_a_path_or_a_token_in_any_field_of_any_format(project, example):
    example.add_to(project, example.content(lambda word: f"{word} /home/acct7/x {TOKEN}"))
    assert leaks(project.build(), "acct7", TOKEN, project.folder) == []


ERRORS = {
    "in /Users/acct7/src/k.cu:12": "in …/k.cu:12",
    r"C:\Users\acct7 b\k.cu failed": "…/k.cu failed",
    "nvcc -I/opt/acct7/include": "nvcc -I…/include",
    "nvcc -isystem/srv/acct7/inc -B/opt/acct7/bin": "nvcc -isystem…/inc -B…/bin",
    "-Wl,-rpath,/srv/acct7/lib": "-Wl,-rpath,…/lib",
    "file:///home/acct7/k.cu": "…/k.cu",
    "cwd=/home/acct7": "cwd=…",
    "~acct7/k.cu": "…/k.cu",
    "in ../../home/acct7/k.cu": "in ../..…/k.cu",
    "no /mnt/c/Users/Acct Seven/a client/k.cu here": "no …/k.cu here",
    "no '/Users/Acct Seven' here": "no '…' here",
    "/tmp/acct7/k.cu ran at GB/s": "…/k.cu ran at GB/s",
    r"b'Traceback\n/srv/acct7/k.py'": r"b'Traceback\n…/k.py'",
    "HF_TOKEN=hunter22 python": "HF_TOKEN=[hidden] python",
    '{"HF_TOKEN":"hunter22","n":1}': '{"HF_TOKEN":"[hidden]","n":1}',
    r"{\"password\":\"hunter 22\"}": r"{\"password\":\"[hidden]\"}",
    "run --token hunter22 --fast": "run --token [hidden] --fast",
    "['run', '--hf-token', 'hunter22']": "['run', '--hf-token', '[hidden]']",
    "Authorization: token hunter22": "Authorization: [hidden]",
    "https://acct7:hunter22@example.org/a/b": "https://[hidden]@example.org/a/b",
    "https://example.org/a?sig=hunter22&b=1": "https://example.org/a?sig=[hidden]&b=1",
    "run 2>/home/acct7/log": "run 2>…/log",
    "run 2>/nfs/acct7/log": "run 2>…/log",
    "找不到/nfs/acct7/k.cu": "找不到…/k.cu",
    "no /home/a/OneDrive - acct7 (old)/k.cu here": "no …/k.cu here",
    r"C:\Program Files (x86)\acct7\k.h(3): error": "…/k.h(3): error",
    "/data/run=acct7/2026-01-01T10:00/k.cu": "…/k.cu",
    "/a/b/k.cu:3: see src/k.h": "…/k.cu:3: see src/k.h",
    r"cl /IC:\acct7\inc": "cl /I…/inc",
    r"b'\x1b[1m/opt/acct7/k.cu'": "b' …/k.cu'",
    "/tmp/torchinductor_acct7 is full": "… is full",
    "run --token   hunter22": "run --token [hidden]",
    "curl -u acct7:hunter22 -s": "curl -u [hidden] -s",
    "Incorrect API key provided: madeup0123456789.": "Incorrect API key provided: [hidden].",
    "os.environ['HF_TOKEN'] = 'madeup0123456789'": "os.environ['HF_TOKEN'] = '[hidden]'",
    "wandb login " + "0f3a9c" * 6: "wandb login [hidden]",
    "refused nvapi-Zq7xK2mP9vLw4RtY8bNc-x_1 twice": "refused [hidden] twice",
    "/scratch/acct7 is full": "… is full",
    "no $HOME/acct7/k.cu": "no …/k.cu",
    "GET /open?f=%2Fhome%2Facct7%2Fk.py failed": "GET /open?f=… failed",
    "at http://localhost/edit/home/acct7/k.py": "at http://localhost/edit…",
    "tar: home/acct7/k.py: no room": "tar: …: no room",
    "by <acct7@example.org>": "by <[hidden]>",
    "scp acct7@node1:/srv/a/k.cu": "scp [hidden]:…/k.cu",
    "no postgres://u:hunter22@db.acct7.lan/x here": "no postgres://[hidden] here",
    "USER=acct7 uid=1000(acct7)": "USER=[hidden] uid=1000([hidden])",
    "password=1234567 and password is hunter22": "password=[hidden] and password is [hidden]",
    "sshpass -p hunter22 ssh": "sshpass -p [hidden] ssh",
    "bad token 12345678-90ab-4def-8234-567890abcdef": "bad token [hidden]",
    "got kQzXwVbn7RtYu/IoPaSdFg/HjKlZx3CvBnMqWeRt": "got [hidden]",
    "no 10.2.0.17:29500 or host=192.168.1.4.": "no [hidden]:29500 or host=[hidden].",
    "connect [fe80::1ff:fe23:4567]:80 failed": "connect [[hidden]]:80 failed",
}
PLAIN_ERRORS = [
    "BM_gemm<half>/128/256 in ../data/a/b",
    "level1/24_LogSoftmax at 5 GB/s, n/2",
    "C++/CUDA/PTX with per_token=True: unexpected token here, in token::kind",
    "per_token=dynamic gives unexpected token: __global__",
    "undefined symbol: _ZN3c104cuda9SetDeviceEiRKN2at6TensorEPf",
    "torch.cuda.OutOfMemoryError: cudaErrorIllegalAddress at commit 0f3a9c0",
    "nvidia-cublas==12.4.5.8 in std::add::face at 10:00:01",
    "KeyError: tilesize128x128x64",
    "instantiation of CollectiveMma<Sm90TmaGmma> & 0xffffffffffffffffULL",
    "memcpy@GLIBC_2.14 in x@self.fc + q@k.transpose(0, 1) & ~mask",
    "USER=root has no $HOME/.cache/k.so or $CUDA_HOME/bin/nvcc",
    "aten/src/ATen/native/cuda/ScatterGatherKernel: Float8E4M3FNUZ",
]
HONEST_NAMES = [
    *("hf_LlamaRMSNormForward", "hf_Qwen2VLRotaryEmbedding3d", "C++/CUDA/PTX", "C#/x/y"),
    *("gemm-sk-128x128x64_stages3", "sk-learn_random_forest_baseline", "quant(per_token=dynamic)"),
    *("BM_Sort<int>/data/1024", "array/copyto!/to_gpu/Float32", "FWD_PASS=fused", "err ~1/100"),
    *("decode --token greedy", "attn -causal/fp16/128"),
    *("hf_Phi3SuScaledRotaryEmbedding", "hf_Gemma2GeGLUTanhMLP", "hf_Qwen2VLMRoPEForward"),
    *("stream-sk-tf32f32f32tn128x128x32", "sk-f16f16f32f32tnnalign8", "kv_token=fp8e4m3fn"),
    *("/encoder/layer.0/attention/MatMul_1", "//kernels/gemm:bench", "SORT_KEY=float16x2"),
    *("hf_llamarmsnormforwardfused", "hf_BLOOMALiBiAttention", "ghs_fusedattentionkernel"),
    *("attn /fwd/causal", "layout=N:/T", "BM_lookup<int>/Users/1000", "ASIANOPTIONPRICING"),
    *("bcrypt_password:verify", "draft_token=eagle3v2", "GROUP_KEY=string16b"),
    *("hf_GPTNeoXMLPv2FusedBF16", "kQzXwVbn7RtYuIoPaSdFgHjKlZx3CvBn", "x@self.fc"),
]
PRIVATE_NAMES = [
    "hf_" + "kQzXwVbnRtYuIoPaSdFgHjKlZxCvBnMqWe",
    "sk-" + "3f9a1c" * 8,
    "by acct7@corp-example.com",
    *("/home/acct7/Conv", "/opt/acct7/build/Release", "/cluster/acct7/bench"),
    "sk-proj-" + "a1B2" * 8,
    *("k password=hunter22", "k HF_TOKEN=hunter22", "k --api-key hunter22"),
    *("/srv/acct7/k.so", "lib=~acct7/k.so", "BM_read<int>/home/acct7/x", r"C:\acct7\k.dll"),
    *("k password: hunter22", "k /proj/acct7/bench", "/vol9/acct7/k.so"),
]


def test_an_error_keeps_its_sense_without_its_private_parts(project):
    expected = ERRORS | {text: text for text in PLAIN_ERRORS}
    written = list(expected)
    project.rows(*(row(str(n), status="failed", error=text) for n, text in enumerate(written)))
    runs = project.build().runs
    assert {written[int(run["implementation"])]: run["reason"] for run in runs} == expected


def test_honest_names_stay_letter_for_letter(project):
    parameters = {"per_token": "dynamic", "eos_token": "<|endoftext|>", "SORT_KEY": "int32"}
    parameters |= {"layer": HONEST_NAMES[0]}
    project.rows(
        *(row(name, kernel=HONEST_NAMES[0], parameters=parameters) for name in HONEST_NAMES)
    )
    site = project.build()
    assert sorted(run["implementation"] for run in site.runs) == sorted(HONEST_NAMES)
    assert site.cohort["workload"]["parameters"] == parameters
    assert site.kernel()["name"] == HONEST_NAMES[0] and "[hidden]" not in site.page().text
    assert site.diagnostics == []


def test_an_honest_link_is_kept_and_an_address_in_a_column_is_not(project):
    link = "https://example.org/k/hf_LlamaRMSNormForward.py"
    header = "kernel,implementation,median_us,source_url,email"
    project.record("a.csv", f"{header}\nk,a,3,{link},acct7@corp-example.com\n")
    site = project.build()
    assert site.run["source_url"] == link and leaks(site, "acct7") == []


def test_a_name_loses_a_real_path_or_secret_and_the_publisher_is_told(project):
    nested = {"env": {"HF_TOKEN": "hunter22"}, "args": [{"api_key": "hunter22"}, "/home/acct7/x"]}
    project.rows(
        *(row(name, parameters=nested | {"api_token": "hunter22"}) for name in PRIVATE_NAMES)
    )
    site = project.build("--strict")
    assert len({run["implementation"] for run in site.runs}) == len(PRIVATE_NAMES)
    assert leaks(site, "hunter22", "acct7", "kQzXwV", "a1B2a1", "3f9a1c3f") == []
    (told,) = site.diagnostics
    assert told["file"].endswith("rows.jsonl") and "[hidden]" in told["message"]


def test_only_variables_that_tune_a_run_show_their_values(project):
    variables = {"CUDA_VISIBLE_DEVICES": "3", "DATABASE": "hunter22", "NCCL_TOKEN": "hunter23"}
    project.record("a.json", bundle(variables=variables))
    site = project.build()
    assert site.cohort["environment"]["details"]["CUDA_VISIBLE_DEVICES"] == "3"
    assert leaks(site, "hunter2") == []


def test_names_that_differ_only_in_private_parts_stay_apart(project):
    project.rows(row("/home/acct7/k.so"), row("/home/acct8/k.so"))
    assert len({run["implementation"] for run in project.build().runs}) == 2


def test_nothing_comes_from_the_building_machine(project, monkeypatch):
    home = project.folder / "acct7"
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("DEPLOY_TOKEN", TOKEN)
    project.rows(row(), name=home / "rows.jsonl")
    project.write(home / "bad.json", "{")
    site = project.build(home, project.rows(row("b")), "--keep-going")
    assert len(site.index["left_out"]) == 1
    assert leaks(site, "acct7", TOKEN, project.folder.parent.name) == []


@pytest.mark.parametrize(
    "link", ["content/records/a.json", "content/records/more", "static/a.txt", "content/a.md"]
)
def test_a_link_cannot_pull_in_a_file_from_outside(project, tmp_path, link):
    project.rows(row())
    outside = project.write(tmp_path / "outside" / "a.json", row(kernel="confidential"))
    (project.folder / link).parent.mkdir(exist_ok=True)
    (project.folder / link).symlink_to(outside if "." in link else outside.parent)
    outcome = project.run()
    assert outcome.status == 1 and "leads outside" in outcome.err


@pytest.mark.parametrize("folder", ["static", "templates", "content"])
def test_nor_can_a_link_in_place_of_a_whole_folder(project, tmp_path, folder):
    outside = tmp_path / "outside"
    for name in ("a.json", "records/a.json", "a.md"):
        project.write(outside / name, row(kernel="confidential"))
    if folder != "content":
        project.rows(row())
    (project.folder / folder).symlink_to(outside)
    outcome = project.run()
    assert outcome.status == 1 and "leads outside" in outcome.err


def test_a_rule_cannot_pull_in_a_file_from_outside(project):
    project.rows(row())
    outside = project.write("outside.json", row(kernel="confidential"))
    rules = (f"[[source]]\nmatch = '{glob}'\n" for glob in (outside, "../../outside.json"))
    project.write("site.toml", "".join(rules))
    assert leaks(project.build(), "confidential") == []
