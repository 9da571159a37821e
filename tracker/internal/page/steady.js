// Keeping the rows of a list still under the pointer.

const drawnRows = new Map(); // for each list's id, its items by key, as last drawn

// steady returns the items to draw in the element with the given id. While the pointer is on
// it, those drawn before keep their places, and new ones go last.
function steady(id, items, key) {
  const rows = new Map(byId(id).matches(':hover') ? drawnRows.get(id) : []);
  for (const item of items) rows.set(key(item), item);
  const kept = [...rows].slice(0, Math.max(items.length, MAX_ROWS));
  drawnRows.set(id, kept);
  return kept.map(([, item]) => item);
}

const forgetRows = () => drawnRows.clear();
