// What is selected, where the state comes from, and when the page is drawn.

const POLL_MS = 500;
const report = byId('state').textContent;

const app = {
  state: null,
  tasks: new Map(),
  live: !report,
  paused: false,
  wanted: {second: null, task: null, transition: null}, // null follows the latest
  chosen: null, // what was wanted when the state was asked for
  requests: 0,

  // second is the chosen one, or the nearest that is kept, or the last that is complete.
  second() {
    const all = this.state.Seconds;
    const i = this.chosen.second === null ? all.length - 2 : this.chosen.second - all[0].Index;
    return all[Math.min(Math.max(i, 0), all.length - 1)];
  },

  // choose changes the selection, and brings the element with the given id into view.
  async choose(change, id) {
    Object.assign(this.wanted, change);
    await this.refresh();
    if (id) byId(id).scrollIntoView({block: 'nearest'});
  },

  openTask(seq) { this.choose({task: seq}, 'task'); },

  async refresh() {
    const chosen = {...this.wanted}, request = ++this.requests;
    if (!this.live) return this.show(this.state ?? JSON.parse(report), chosen);
    const query = new URLSearchParams({view: 'state'});
    for (const [name, value] of Object.entries(chosen)) if (value !== null) query.set(name, value);
    const state = await fetch(`?${query}`).then(response => response.json()).catch(() => null);
    if (request !== this.requests) return;
    if (state) this.show(state, chosen);
    else showStatus('bad', 'Disconnected');
  },

  show(state, chosen) {
    for (const list of ['Tasks', 'SlowFrames', 'Transitions', 'Assets', 'Resident', 'Findings']) state[list] ??= [];
    Object.assign(this, {state, chosen, tasks: new Map(state.Tasks.map(task => [task.Seq, task]))});
    if (!this.live) showStatus('stage', 'Report');
    else if (state.Detached) showStatus('plain', 'Detached');
    else if (this.paused) showStatus('busy', 'Paused');
    else showStatus('good', 'Live');
    fill(byId('clock'), `${clock(secondOf(state.Now))} recorded · frame ${count(state.Frame)}`);
    for (const draw of [drawCharts, drawCoroutines, drawTask, drawTransitions, drawFindings, drawFrames, drawResident, drawDropped]) draw(this);
  },

  async poll() {
    setTimeout(() => this.poll(), POLL_MS);
    if (this.polling || this.paused || document.hidden && this.state) return;
    this.polling = true;
    await this.refresh().finally(() => { this.polling = false; });
  },
};

function showStatus(tone, text) {
  byId('status').dataset.tone = tone;
  fill(byId('status'), text);
}

byId('actions').hidden = !app.live;
byId('filter').oninput = () => app.state && drawCoroutines(app);
byId('verdict').onclick = () => byId('findings').scrollIntoView({block: 'center', behavior: 'smooth'});
byId('follow').onclick = () => app.choose({second: null});
byId('pause').onclick = () => {
  app.paused = !app.paused;
  fill(byId('pause'), app.paused ? 'Resume' : 'Pause');
  app.refresh();
};
if (app.live) app.poll();
else app.refresh();
