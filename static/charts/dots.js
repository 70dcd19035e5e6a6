// A row of dots for each revision. Its data comes ready, since `site-build show` draws it too.
"use strict";

{
  const { charts } = siteBuild;
  const ROOM_FOR_REMARKS = 720;
  const ROOM_FOR_SUBJECTS = 480;
  const brief = (label) => (label.length > 15 ? `${label.slice(0, 14)}…` : label);

  charts.views.dots = ({ datasets, names, axes, labels, height }, _, width) => {
    const key = charts.keyFor(names);
    const rows = datasets.rows.map((dot) => ({ ...dot, ...key[dot.slot] }));
    const remarks = datasets.remarks.map((remark) =>
      width < ROOM_FOR_REMARKS ? { ...remark, label: "" } : remark,
    );
    const tip = ({ row }) => ({
      title: labels[row],
      lines: rows
        .filter((dot) => dot.row === row)
        .map(({ name, slot, x }) => ({
          name,
          slot,
          value: `${charts.number(x, 3)} ${axes.x.unit}`,
        })),
      notes: [datasets.remarks[row].label],
    });
    return {
      spec: "dots",
      datasets: { ...datasets, rows, remarks },
      x: axes.x,
      labels: width < ROOM_FOR_SUBJECTS ? labels.map(brief) : labels,
      height,
      key: key.length > 1 ? key : [],
      marks: ["point"],
      targets: rows.map(({ x, row }) => ({ x, y: row, row })),
      tip,
    };
  };
}
