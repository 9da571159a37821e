// A table that sorts by any column.

const MAX_ROWS = 300;

// sortedTable draws rows by columns of {title, value, cell, text}. The order, {column,
// descending}, is the caller's to keep: a click on a heading changes it and calls redraw.
function sortedTable(columns, rows, order, redraw, rowAttributes = () => null) {
  const by = columns[order.column], sign = order.descending ? -1 : 1;
  const collator = new Intl.Collator('en', {numeric: true});
  const compare = by.text ? collator.compare : (a, b) => a - b;
  const sorted = [...rows].sort((a, b) => sign * compare(by.value(a), by.value(b)));

  const heading = (column, i) => el(column.text ? 'th' : 'th.number',
    {scope: 'col', 'aria-sort': i === order.column && (order.descending ? 'descending' : 'ascending')},
    el('button', {
      type: 'button',
      onclick() {
        order.descending = i === order.column ? !order.descending : !column.text;
        order.column = i;
        redraw();
      },
    }, column.title));
  const cell = (column, row) => el(column.text ? 'td.grow' : 'td.number', {title: column.text && column.value(row)}, column.cell(row));

  return [
    el('table', null,
      el('thead', null, el('tr', null, columns.map(heading))),
      el('tbody', null, sorted.slice(0, MAX_ROWS).map(row => el('tr', rowAttributes(row), columns.map(c => cell(c, row)))))),
    rows.length > MAX_ROWS && el('p.more', null, `The first ${MAX_ROWS} of ${count(rows.length)}, in this order.`),
  ];
}
