// Which kernels a comparison covers. It is all of them, unless their shards are much to fetch.
"use strict";

{
  const { headToHead } = siteBuild;
  const { resultsOf, cohortsInShards, sortedBy } = headToHead;
  const ALL = "all";
  // A run's share of a shard, roughly.
  const BYTES_A_RUN = 10;
  const MOST_BYTES_UNASKED = 2.5e6;

  const bytesOf = (sweeps) => BYTES_A_RUN * sweeps.reduce((sum, { runs }) => sum + runs, 0);

  /** The choices of a kernel. There are none unless a long sweep would make one worth making. */
  function optionsAmong(sweeps) {
    if (!sweeps.length) return [];
    const byKernel = [...siteBuild.groupBy(sweeps, ({ kernel }) => kernel.id)];
    const kernels = byKernel.map(([id, own]) => ({
      id,
      name: [own[0].kernel.name, own[0].kernel.detail].filter(Boolean).join(" · "),
      bytes: bytesOf(own),
      hosts: new Set(own.map(({ hostId }) => hostId)).size,
      implementations: new Set(own.flatMap(({ implementations }) => implementations)),
    }));
    kernels.sort((a, b) => a.name.localeCompare(b.name));
    return [{ id: ALL, name: "all kernels", bytes: bytesOf(sweeps) }, ...kernels];
  }

  /** The largest that can be compared and is quick to fetch. */
  function usualOption([all, ...kernels], names) {
    if (all.bytes <= MOST_BYTES_UNASKED || kernels.length === 1) return all;
    return sortedBy(kernels, ({ hosts, implementations, bytes }) => [
      hosts,
      names.filter((name) => implementations.has(name)).length,
      implementations.size > 1,
      bytes <= MOST_BYTES_UNASKED ? bytes : -bytes,
    ])[0];
  }

  /**
   * The `cohorts` of each host, the `kernel` that they are of and the `options` for it.
   * `names` are the implementations that are known so far, and `areAll` says that no more will be.
   */
  headToHead.inScope = async (hosts, { names, areAll }, wishedKernel) => {
    const isNeeded = ({ implementations }) =>
      !areAll || names.some((name) => implementations.includes(name));
    const results = await Promise.all(hosts.map(resultsOf));
    const options = optionsAmong(results.flatMap(({ sweeps }) => sweeps.filter(isNeeded)));
    const kernel = options.length
      ? (options.find(({ id }) => id === wishedKernel) ?? usualOption(options, names))
      : undefined;
    const isAll = !kernel || kernel.id === ALL;
    const cohortsOf = async ({ cohorts, sweeps }) => {
      const chosen = sweeps.filter(
        (own) => isNeeded(own) && (isAll || own.kernel.id === kernel.id),
      );
      return (isAll ? cohorts : []).concat(...(await Promise.all(chosen.map(cohortsInShards))));
    };
    const cohorts = await Promise.all(results.map(cohortsOf));
    return { cohorts, kernel, options, only: isAll ? undefined : kernel.name };
  };
}
