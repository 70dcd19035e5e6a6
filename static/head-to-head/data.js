// Loads and unpacks the files that pages/head_to_head.py writes.
"use strict";

{
  const BOUND_STEP = 1e-5;
  const [HAS_INTERVAL, DOUBTED, BASELINE, WIN, TIE, LOSS] = [1, 2, 4, 8, 16, 32];
  const [FAILED, WRONG, CORRECT] = [64, 128, 256];
  const STANDINGS = { [WIN]: 1, [TIE]: 0, [LOSS]: -1 };
  const EDITION = document.getElementById("report").dataset.edition;
  const hosts = [];
  // The hosts that each implementation ran on.
  const homes = new Map();
  const results = new Map();
  let kernels;
  let isOutdated = false;

  const load = async (name) => {
    await siteBuild.load(`head-to-head/${name}.js?${EDITION}`);
    if (isOutdated)
      throw new Error("The site has been updated since this page was opened. Reload the page.");
  };

  /** Hosts that share a label and hardware are told apart by their software. */
  const withName = (host, namesakes) => {
    const varying = Object.entries(host.software).filter(([name, version]) =>
      namesakes.some((other) => other.software[name] !== version),
    );
    const mark =
      namesakes.length > 1
        ? varying.map((pair) => pair.join(" ")).join(", ") || host.id.slice(0, 6)
        : "";
    const machine = [host.label, mark].filter(Boolean).join(", ");
    return { ...host, machine, name: machine ? `${host.hardware} (${machine})` : host.hardware };
  };

  siteBuild.receiveDirectory = (edition, allKernels, allHosts, names) => {
    isOutdated ||= edition !== EDITION;
    kernels = allKernels;
    for (const listed of allHosts) {
      const namesakes = allHosts.filter(
        ({ label, hardware }) => label === listed.label && hardware === listed.hardware,
      );
      const host = {
        ...withName(listed, namesakes),
        implementations: listed.implementations.map((at) => names[at]),
      };
      hosts.push(host);
      for (const name of host.implementations) {
        if (!homes.has(name)) homes.set(name, []);
        homes.get(name).push(host);
      }
    }
  };

  const runOf = ([, flags, value, below, above, speedup], texts) => {
    const isCorrect = Boolean(flags & CORRECT);
    if (flags & FAILED)
      return { failure: texts[value], isWrong: Boolean(flags & WRONG), isCorrect };
    return {
      value,
      isCorrect,
      low: value * (1 - below * BOUND_STEP),
      high: value * (1 + above * BOUND_STEP),
      hasInterval: Boolean(flags & HAS_INTERVAL),
      doubted: Boolean(flags & DOUBTED),
      isBaseline: Boolean(flags & BASELINE),
      // As the standings count it: against the baseline, or else against the field.
      standing: STANDINGS[flags & (WIN | TIE | LOSS)],
      speedup,
    };
  };

  /** The address of a workload that its page has only in the table of a dense sweep. */
  const shapeOf = (workload, hostId) => {
    const sizes = workload
      .split(", ")
      .map((pair) => [pair.split("=")[0], pair.slice(pair.indexOf("=") + 1)]);
    return `?${new URLSearchParams([...sizes, ["host", hostId]])}#shape`;
  };

  siteBuild.receiveResults = (edition, hostId, texts, workloads, measures, cohorts) => {
    isOutdated ||= edition !== EDITION;
    if (isOutdated) return;
    const keyed = measures.map(([protocolKey, protocol, metric, outdated]) => ({
      key: JSON.stringify([protocolKey, metric]),
      protocol,
      metric,
      outdated,
    }));
    const unpack = ([id, kernelAt, workloadAt, measureAt, ...runs]) => {
      const [[kernelId, name, detail, suspect], [workloadKey, workload]] = [
        kernels[kernelAt],
        workloads[workloadAt],
      ];
      return {
        kernelId,
        name,
        detail: [detail, workload].filter(Boolean).join(" · "),
        key: `${kernelId} ${workloadKey}`,
        hasWorkload: Boolean(workloadKey),
        // Its page says that some hosts probably gave it other inputs.
        suspect: suspect && !workloadKey,
        link: `kernels/${kernelId}.html${id ? `#${id}` : shapeOf(workload, hostId)}`,
        measure: keyed[measureAt],
        runs: new Map(runs.map((run) => [texts[run[0]], runOf(run, texts)])),
      };
    };
    results.set(hostId, cohorts.map(unpack));
  };

  const cohortsOf = async (host) => {
    await load(host.id);
    return results.get(host.id);
  };

  siteBuild.headToHead = { load, hosts, homes, cohortsOf };
}
