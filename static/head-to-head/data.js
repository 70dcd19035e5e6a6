// Loads and unpacks the files that pages/head_to_head.py writes.
"use strict";

{
  const { headToHead } = siteBuild;
  const { Run, WholeCohort, ShardCohort } = headToHead;
  const EDITION = document.getElementById("report").dataset.edition;
  const OUTDATED = "The site has been updated since this page was opened. Reload the page.";
  const hosts = [];
  // The hosts that each implementation ran on.
  const homes = new Map();
  const results = new Map();
  let kernels;
  let isOutdated = false;

  const load = async (name) => {
    await siteBuild.load(`head-to-head/${name}.js?${EDITION}`);
    if (isOutdated) throw new Error(OUTDATED);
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

  const kernelAt = (number) => {
    const [id, name, detail, suspect] = kernels[number];
    return { id, name, detail, suspect };
  };

  siteBuild.receiveResults = (edition, hostId, texts, workloads, measures, cohorts, sweeps) => {
    isOutdated ||= edition !== EDITION;
    if (isOutdated) return;
    const keyed = measures.map(([protocolKey, protocol, metric, outdated]) => ({
      key: JSON.stringify([protocolKey, metric]),
      protocol,
      metric,
      outdated,
    }));
    const runOf = ([name, flags, figure, ...rest]) => [
      texts[name],
      new Run(flags, Run.hasFailed(flags) ? texts[figure] : figure, ...rest),
    ];
    const cohortOf = ([id, kernel, workload, measure, ...runs]) =>
      new WholeCohort(
        { kernel: kernelAt(kernel), measure: keyed[measure], hostId },
        id,
        workloads[workload],
        new Map(runs.map(runOf)),
      );
    const sweepOf = ([kernel, measure, setting, runs, implementations]) => ({
      kernel: kernelAt(kernel),
      measure: keyed[measure],
      hostId,
      setting,
      runs,
      implementations,
    });
    results.set(hostId, { cohorts: cohorts.map(cohortOf), sweeps: sweeps.map(sweepOf) });
  };

  /** Its `cohorts`, and a listing of the `sweeps` whose cohorts are only in shards. */
  const resultsOf = async (host) => {
    await load(host.id);
    return results.get(host.id);
  };

  /** Of one entry of that listing. */
  async function cohortsInShards(place) {
    const shards = await siteBuild.shards(`kernels/${place.kernel.id}.shards.js?${EDITION}`);
    if (shards.index.settings[place.setting]?.environment_id !== place.hostId)
      throw new Error(OUTDATED);
    const sweeps = shards.sweeps.filter(({ setting }) => setting === place.setting);
    const cases = (await Promise.all(sweeps.map((sweep) => shards.casesOf(sweep)))).flat();
    return cases
      .filter(({ sides }) => sides.length)
      .flatMap((one) => ShardCohort.allOf(place, shards, one));
  }

  Object.assign(headToHead, { load, hosts, homes, resultsOf, cohortsInShards });
}
