"""A small made-up file in each format. `text` decorates every field that may hold any text."""

import csv
import hashlib
import io
import json
import sys
from collections.abc import Callable
from typing import NamedTuple

import rfc8785

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd


def plain(word):
    return word


def table(rows):
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return stream.getvalue()


def lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def manifest(kind, spec, name="made-up", **metadata):
    about = {"name": name, **metadata}
    return {"apiVersion": "kernelindex.dev/v1alpha1", "kind": kind, "metadata": about, "spec": spec}


def digest(found):
    covered = {key: found[key] for key in ("apiVersion", "kind", "spec")}
    return "sha256:" + hashlib.sha256(rfc8785.dumps(covered)).hexdigest()


def bundle(name="tiled", mean=2000, text=plain, variables=None, **changes):
    """`changes` replace parts of the run's spec; None removes one."""
    protocol = manifest(
        "BenchmarkProtocol",
        {
            "harness": {"name": text("stopwatch"), "version": text("1.2")},
            "measurement": {"timer": "cuda_events", "primaryStatistic": "mean"},
            "comparability": {"family": "made_up", "notes": text("Caches were warm.")},
        },
    )
    device = {"vendor": "nvidia", "product": text("NVIDIA L4"), "architecture": "sm_89"}
    environment = manifest(
        "ExecutionEnvironment",
        {
            "hardware": device,
            "software": {"driver": text("580.1"), "libraries": {"cublas": text("13.0")}},
            "settings": {"environmentVariables": variables or {"CUDA_CACHE": text("off")}},
        },
        name="bench-1",
    )
    latency = {"mean": mean, "minimum": mean - 100, "maximum": mean + 300}
    spec = {
        "implementationDigest": "sha256:" + hashlib.sha256(name.encode()).hexdigest(),
        "workloadDigest": "sha256:" + "1" * 64,
        "protocolDigest": digest(protocol),
        "environmentDigest": digest(environment),
        "status": "passed",
        "observedAt": "2026-03-01T10:00:00Z",
        "timing": {"primaryStatistic": "mean", "samples": 50, "latencyNs": latency},
        "measurements": [{"metric": "latency", "statistic": "std", "unit": "ns", "value": 40}],
        "sourceNative": {"source": "made-up", "benchmark": text("scan")},
    } | changes
    run = manifest(
        "BenchmarkRun",
        {key: value for key, value in spec.items() if value is not None},
        title=text(name),
        description=text("It ran."),
        labels={"torch": text("2.9"), "purpose": text("a test")},
        authors=[{"name": text("The test suite")}],
    )
    return {"run": run, "protocol": protocol, "environment": environment}


def kernelindex(text=plain):
    failed = bundle("broken", text=text, status="compile_error", timing=None, measurements=None)
    return [bundle("tiled", 2000, text), bundle("naive", 5000, text), failed]


def kernelbench(text=plain):
    timing = {"mean": 1.25, "std": 0.02, "min": 1.21, "max": 1.4, "num_trials": 100}
    device = {"hardware": text("NVIDIA L4"), "device": "cuda:0"}
    return {"level1": {f"7_{text('Scan')}.py": timing | device, f"8_{text('Sort')}.py": None}}


def kernelbench_eval(text=plain):
    about = {"hardware": text("NVIDIA L4"), "correctness_trials": text("5 / 5")}
    stats = {"mean": 0.5, "std": 0.01, "min": 0.49, "max": 0.6, "num_trials": 100}
    timed = {"compiled": True, "correctness": True, "runtime": 0.5, "runtime_stats": stats}
    wrong = {"compiled": True, "correctness": False, "runtime": -1.0, "runtime_stats": {}}
    why = {"correctness_issue": text("Output mismatch")}
    return {
        "7": [{"sample_id": 0, "metadata": about} | timed],
        "8": {"sample_id": 0, "metadata": about | why} | wrong,
    }


def paired(text=plain, rounds=((20.0, 10.0),) * 6, **metadata):
    """`rounds` holds each round's microseconds for baseline and candidate; None is a failure."""
    results = []
    for number, times in enumerate(rounds):
        turns = list(zip(("baseline", "candidate"), times, strict=True))
        for order, (variant, time) in enumerate(turns[::-1] if number % 2 else turns):
            outcome = {"valid": False, "error": text("wrong output"), "returncode": 0}
            if time:
                samples = [time * 0.99, time, time * 1.01]
                outcome = {"valid": True, "measurement": {"throughput_us": samples}}
            case = {"operation": text("rmsnorm"), "dimensions": [17, 7], "round": number}
            case["command"] = [f"{variant}/bench", text("llm"), number]
            results.append(case | {"variant": variant, "order": order} | outcome)
    about = {
        "platform": text("Linux-x86_64"),
        "timing": text("host wall clock"),
        "rounds": len(rounds),
        "artifacts_unchanged": True,
        "artifacts_sha256": {
            "baseline": {f"a/{text('libsimd.so')}": "01", "a/bench": "02"},
            "candidate": {f"b/{text('libsimd.so')}": "03", "b/bench": "02"},
        },
    }
    return {"metadata": about | metadata, "results": results, "summaries": []}


def cuda_graph(text=plain):
    case = f"{text('pointwise')}_256"
    device = {"kind": "device", "name": text("NVIDIA L4"), "sms": 58, "driver": 13030}
    costs = {"capture_us": 30.5, "instantiate_us": 80.25, "first_replay_sync_us": 400.0}
    samples = [
        {"case": case, "variant": f"{case}_{text('fused')}", "round": number, "batch": 100}
        | {"event_interval_us": 2 + number / 4, "host_batch_us": 3.5}
        for number in range(3)
    ]
    return [device, {"kind": "graph", "case": f"{case}_fused"} | costs, *samples]


def nvbench(text=plain, *extra_summaries):
    figures = {
        "nv/cold/sample_size": "200",
        "nv/cold/time/gpu/mean": "4.5e-06",
        "nv/cold/time/gpu/stdev/relative": "0.02",
        "nv/batch/time/gpu/mean": "3e-06",
    }
    summaries = [
        {"tag": tag, "data": [{"name": "value", "type": "float64", "value": value}]}
        for tag, value in figures.items()
    ]

    def state(dtype, **rest):
        axes = [{"name": text("T"), "type": "string", "value": text(dtype)}]
        return {"device": 1, "axis_values": axes, **rest}

    states = [
        state("F32", summaries=[*summaries, *extra_summaries]),
        state("F64", summaries=None, is_skipped=True, skip_reason=text("too large")),
    ]
    devices = [{"id": 0, "name": "Unused GPU"}, {"id": 1, "name": text("NVIDIA L4")}]
    return {"devices": devices, "benchmarks": [{"name": text("scan"), "states": states}]}


def google_benchmark(text=plain):
    name = f"{text('BM_scan')}/1024"

    def entry(suffix, time, **rest):
        timed = {"iterations": 1000, "real_time": time, "cpu_time": 1.0, "time_unit": "us"}
        return {"name": name + suffix, "run_name": name, "label": text("warm")} | timed | rest

    rows = [entry("", time, run_type="iteration") for time in (3.0, 5.0, 4.0)]
    rows += [
        entry(f"_{kind}", time, run_type="aggregate", aggregate_name=kind)
        for kind, time in (("mean", 4.0), ("stddev", 1.0), ("cv", 0.25))
    ]
    error = {"error_occurred": True, "error_message": text("no memory"), "real_time": 0}
    rows.append({"name": f"{text('BM_scan')}/4096", "run_type": "iteration"} | error)
    context = {"date": "2026-03-01T10:00:00+01:00", "host_name": text("bench-1")}
    return {"context": context, "benchmarks": rows}


def flashinfer(text=plain):
    def trace(solution, status, performance):
        evaluation = {
            "status": status,
            "environment": {"hardware": text("NVIDIA L4"), "libs": {text("torch"): text("2.9")}},
            "timestamp": "2026-03-01T10:00:00",
            "log": text("error: no such symbol"),
            "performance": performance,
        }
        workload = {"axes": {text("M"): 64}, "uuid": "u-1"}
        subject = {"definition": text("gemm_n128"), "solution": text(solution)}
        return subject | {"workload": workload, "evaluation": evaluation}

    timing = {"latency_ms": 0.025, "reference_latency_ms": 0.05}
    return [trace("tiled", "PASSED", timing), trace("broken", "COMPILE_ERROR", None)]


def pytest_benchmark(text=plain):
    def test(name, seconds):
        stats = {"min": seconds, "max": seconds * 3, "mean": seconds * 2, "median": seconds * 2}
        samples = {"stddev": seconds, "rounds": 3, "data": [seconds, seconds * 3, seconds * 2]}
        about = {"name": text(name), "group": text("scan"), "params": {text("n"): text("large")}}
        return about | {"stats": stats | samples}

    machine = {"node": text("bench-1"), "cpu": {"brand_raw": text("AMD EPYC 9654")}}
    return {
        "machine_info": machine | {"python_version": text("3.13.1")},
        "commit_info": {"id": text("abc123")},
        "datetime": "2026-03-01T10:00:00+00:00",
        "benchmarks": [test("test_loop", 0.004), test("test_numpy", 0.001)],
    }


def torch_profiler(text=plain, launches=((64, 2.5), (64, 3.5), (64, 3.25), (128, 7.5))):
    """`launches` holds each one's size of input, and its microseconds."""
    events = []
    for number, (size, time) in enumerate(launches):
        inputs = {"Input Dims": [[size], []], "Input type": [text("float"), "Scalar"]}
        launch = {"External id": number, "device": 0, "grid": [8, 1, 1], "block": [128, 1, 1]}
        name = f"void {text('scan')}<float>(float*)"
        events += [
            {"cat": "cpu_op", "name": "aten::cumsum", "args": {"External id": number} | inputs},
            {"cat": "kernel", "name": name, "ts": 1e6 + number, "dur": time, "args": launch},
        ]
    return {
        "deviceProperties": [{"id": 0, "name": text("NVIDIA L4")}],
        "baseTimeNanoseconds": 1772359200 * 10**9,
        "traceEvents": events,
    }


def action_entry(benches, day=1, tool="customSmallerIsBetter", text=plain):
    author = {"name": "Private Name", "email": "private@example.org"}
    commit = {"id": text(f"{day:07}"), "timestamp": f"2026-03-{day:02}T09:00:00+01:00"}
    message = text(f"Night {day}") + "\n\nPrivate words"
    return {
        "commit": commit | {"author": author, "committer": author, "message": message},
        "date": (1772359200 + (day - 1) * 86400) * 1000,
        "tool": tool,
        "benches": benches,
    }


def action_benchmark(text=plain, entries=None):
    def night(day, value):
        bench = {"name": text("scan"), "value": value, "unit": "us", "range": text("± 1")}
        return action_entry([bench | {"extra": text("Julia 1.10")}], day, text=text)

    return {
        "lastUpdate": 1772445600000,
        "repoUrl": f"https://example.org/{text('kernels')}",
        "entries": {text("Nightly"): entries or [night(1, 2.5), night(2, 3.5)]},
    }


def data_js(value):
    return "window.BENCHMARK_DATA = " + _indented(value)


def _rows(text):
    return {
        "kernel": text("scan"),
        "suite": text("made up"),
        "hardware": text("NVIDIA L4"),
        "host": text("bench-1"),
        "timer": text("events"),
        "revision": text("abc123"),
        "software": text("CUDA 13"),
        "source_url": text("https://example.org/scan.cu"),
    }


def rows(text=plain):
    shared = _rows(text) | {"parameters": {text("dtype"): text("half")}}
    shared |= {"subject": text("Tile it"), "command": text("./bench"), "source_file": text("a.cu")}
    return [
        shared | {"implementation": text("tiled"), "samples_us": [2.0, 2.5, 1.5]},
        shared | {"implementation": text("naive"), "mean_ms": 0.5, "std_ms": 0.01, "count": 20},
        shared | {"implementation": text("broken"), "status": "timeout", "error": text("hung")},
    ]


def rows_table(text=plain):
    return [
        _rows(text) | {"implementation": text(name), text("n"): 1024, "round": at, "time_us": time}
        for name, times in (("tiled", (2.25, 2.5, 1.5)), ("naive", (1250.5, 1250.75, 1260.5)))
        for at, time in enumerate(times)
    ]


def triton(text=plain):
    return [
        {"N": size, text("Triton"): 2.5 * size, text("Torch"): 1.25 * size + 0.5}
        for size in (256.0, 512.0)
    ]


def liger(text=plain):
    def entry(provider, unit, middle):
        return {
            "kernel_name": text("rope"),
            "kernel_provider": text(provider),
            "kernel_operation_mode": text("forward"),
            "metric_unit": unit,
            "x_name": text("T"),
            "x_value": 1024,
            "y_value_50": middle,
            "y_value_20": middle - 0.25,
            "y_value_80": middle + 0.25,
            "extra_benchmark_config_str": json.dumps({text("dtype"): text("bf16")}),
            "gpu_name": text("NVIDIA L4"),
            "timestamp": "2026-03-01 10:00:00",
            "liger_version": text("0.6"),
        }

    return [entry("liger", "ms", 0.5), entry("huggingface", "ms", 1.5), entry("liger", "MB", 64.5)]


def cutlass(text=plain):
    def entry(operation, runtime, disposition="passed"):
        about = {"Problem": 1, "Provider": "CUTLASS", "OperationKind": text("gemm")}
        outcome = {"Operation": text(operation), "Disposition": disposition, "Status": "success"}
        arguments = {"m": 512, "n": 256, "A": text("f16:column"), "cta_m": len(operation)}
        return about | outcome | arguments | {"Bytes": 1e6, "Flops": 1e9, "Runtime": runtime}

    return [entry("wide", 0.25), entry("narrow", 0.5), entry("odd", 0.125, "incorrect")]


def nsight_compute(text=plain):
    def entry(launch, grid, metric, unit, value):
        about = {"ID": launch, "Process ID": 7, "Host Name": text("bench-1")}
        kernel = {"Kernel Name": text("scan"), "Grid Size": grid, "Block Size": "(128, 1, 1)"}
        return about | kernel | {"Metric Name": metric, "Metric Unit": unit, "Metric Value": value}

    return [
        entry(0, "(4, 1, 1)", "Duration", "usecond", "5.5"),
        entry(0, "(4, 1, 1)", "Memory Throughput", "%", "41.25"),
        entry(1, "(8, 1, 1)", "Duration", "nsecond", "12,288"),
    ]


def nsight_systems(text=plain):
    def entry(name, middle):
        about = {"Time (%)": 50.0, "Total Time (ns)": middle * 10, "Instances": 10}
        figures = {"Avg (ns)": middle + 0.5, "Med (ns)": middle + 0.25, "Min (ns)": middle - 90}
        return about | figures | {"Max (ns)": middle + 90, "StdDev (ns)": 40.5, "Name": text(name)}

    return [entry("scan", 2000), entry("sort", 5000)]


def rocprof(text=plain):
    def entry(name, mean):
        figures = {"Calls": 10, "TotalDurationNs": int(mean * 10), "AverageNs": mean}
        return {"Name": text(name)} | figures | {"Percentage": 50.0}

    return [entry("scan", 2000.5), entry("sort", 5000.5)]


def _indented(value):
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


def tritonbench(text=plain):
    aten, fused = text("aten"), text("fused")
    sizes = [("256", 0.0081, 0.0072, 1.0), ("512", 0.0101, 0.0052, 0.0)]
    titles = ("x_val", f"{aten}-latency", f"{fused}-latency", f"{fused}-accuracy")
    return [dict(zip(titles, size, strict=True)) for size in sizes]


def flashinfer_csv(text=plain):
    def line(backend, median):
        return {
            "routine": text("bmm_fp8"),
            "median_time": median,
            "std_time": 0.0005,
            "tflops": 1.5,
            "tb_per_sec": 0.5,
            "backend": text(backend),
            "m": 64,
            "k": "None",
            "use_cupti": True,
            "allow_output_mismatch": True,
            "case_tag": text("tag"),
            "repro_command": "python3 flashinfer_benchmark.py --m 64 -vv --backends cudnn cublas",
        }

    return [line("cudnn", 0.0125), line("cublas", 0.0085)]


def helion(text=plain):
    metrics = {
        "helion_latency_ms": [0.25, 1.0],
        "helion_speedup": [4.0, 2.0],
        "triton_speedup": [2.0, 8.0],
        "triton_accuracy": [1.0, 0.0],
    }
    return [
        {
            "benchmark": {"name": "Helion Benchmark", "extra_info": {"device": text("NVIDIA L4")}},
            "model": {"name": text("gemm")},
            "metric": {"name": name, "benchmark_values": values},
            "shape": [text("(8, 8)"), text("(16, 16)")],
        }
        for name, values in metrics.items()
    ]


class Example(NamedTuple):
    format: str
    file: str
    make: Callable
    serialise: Callable
    # Every run's value, in nanoseconds unless it is a rate or a size.
    values: list[float]
    failures: int = 0
    rule: str = ""

    def content(self, text=plain):
        return self.serialise(self.make(text))

    def add_to(self, project, content=None, name=None):
        project.write("site.toml", f'[[source]]\nmatch = "*"\n{self.rule}')
        return project.record(name or self.file, self.content() if content is None else content)


_GRAPH_VALUES = [30_500, 80_250, 400_000, 2250, 3500]
_TRITON_RULE = 'unit = "GB/s"\nparameters = ["N"]\n'
EXAMPLES = [
    Example("kernelindex", "bundles.json", kernelindex, _indented, [2000, 5000], 1),
    Example("kernelbench", "baseline_time_torch.json", kernelbench, _indented, [1.25e6], 1),
    Example("kernelbench-eval", "model-level1.json", kernelbench_eval, _indented, [5e5], 1),
    Example("paired", "report.json", paired, _indented, [20_000, 10_000]),
    Example("cuda-graph", "graphs.jsonl", cuda_graph, lines, _GRAPH_VALUES),
    Example("nvbench", "cub.json", nvbench, _indented, [4500, 3000], 1),
    Example("google-benchmark", "gbench.json", google_benchmark, _indented, [4000], 1),
    Example("flashinfer", "traces.jsonl", flashinfer, lines, [25_000], 1),
    Example("pytest-benchmark", "pytest.json", pytest_benchmark, _indented, [8e6, 2e6]),
    Example("torch-profiler", "trace.json", torch_profiler, _indented, [3250, 7500]),
    Example("github-action-benchmark", "data.js", action_benchmark, data_js, [2500, 3500]),
    Example("rows", "rows.jsonl", rows, lines, [2000, 500_000], 1),
    Example("rows", "rows.csv", rows_table, table, [2250, 1_250_750]),
    Example("triton", "softmax.csv", triton, table, [640, 320.5, 1280, 640.5], 0, _TRITON_RULE),
    Example("tritonbench", "gemm.csv", tritonbench, table, [8100, 7200, 10_100], 1),
    Example("flashinfer-csv", "routines.csv", flashinfer_csv, table, [12_500, 8500]),
    Example("helion", "helion.json", helion, _indented, [2.5e5, 5e5, 1e6, 1e6, 2e6], 1),
    Example("liger", "liger.csv", liger, table, [500_000, 1_500_000, 64.5]),
    Example("cutlass", "cutlass.csv", cutlass, table, [250_000, 500_000], 1),
    Example("nsight-compute", "ncu.csv", nsight_compute, table, [5500, 12_288]),
    Example("nsight-systems", "nsys.csv", nsight_systems, table, [2000.5, 5000.5]),
    Example("rocprof", "rocprof.csv", rocprof, table, [2000.5, 5000.5]),
]
TABLES = [example for example in EXAMPLES if example.serialise is table]


def file_of(example):
    return example.file
