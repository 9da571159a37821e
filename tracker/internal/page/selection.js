// What the user has selected. It is kept in the address, so that it survives a reload.

const SELECTABLE = ['second', 'task', 'transition'];

const selection = {
  run: null, // the run that the numbers belong to
  second: null, task: null, transition: null, // null follows the latest

  load() {
    const saved = new URLSearchParams(location.hash.slice(1));
    this.run = saved.get('run');
    for (const name of SELECTABLE) this[name] = /^\d{1,9}$/.test(saved.get(name)) ? Number(saved.get(name)) : null;
  },

  change(change) {
    Object.assign(this, change);
    const chosen = SELECTABLE.filter(name => this[name] !== null).map(name => [name, this[name]]);
    const hash = chosen.length ? `#${new URLSearchParams([['run', this.run], ...chosen])}` : '';
    history.replaceState(null, '', location.href.split('#')[0] + hash);
  },

  // belongTo clears a selection that was made in another run, and reports whether there was another.
  belongTo(run) {
    const other = this.run !== null && this.run !== run;
    if (other) this.change({second: null, task: null, transition: null});
    this.run = run;
    return other;
  },
};
