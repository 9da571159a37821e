// Saving a report or a trace, without ever leaving the page.

const SAVE_WAIT_MS = 15000;
const blankPage = document.documentElement.cloneNode(true); // before anything is drawn

function download(name, blob) {
  const url = URL.createObjectURL(blob);
  el('a', {href: url, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(url), SAVE_WAIT_MS);
}

const fetchFile = view => fetch(`?view=${view}`, {signal: AbortSignal.timeout(SAVE_WAIT_MS)})
  .then(response => response.ok ? response.blob() : null).catch(() => null);

// ownReport makes a report of what the page holds.
function ownReport(app) {
  const page = blankPage.cloneNode(true), {task, transition} = app.chosen;
  const state = {...app.state, Selected: {second: app.second()?.Index ?? null, task, transition}};
  page.querySelector('#state').textContent = JSON.stringify(state).replaceAll('<', '\\u003c');
  return new Blob(['\x3c!doctype html>', page.outerHTML], {type: 'text/html'});
}

async function saveReport(app) {
  const fresh = !app.paused && !app.trouble && await fetchFile('report');
  if (!fresh && app.state.Focus) notify('The game does not answer, so the report holds only the last view.');
  download('segue-report.html', fresh || ownReport(app));
}

async function saveTrace() {
  const trace = await fetchFile('trace');
  if (trace) download('segue-trace.json', trace);
  else notify('The game does not answer, so there is no trace to save.');
}
