// The findings, the slow frames, the resident assets and what was dropped.

const residentOrder = {column: 1, descending: true};

function drawCount(id, n, noun) {
  byId(id).dataset.tone = n ? 'bad' : 'good';
  fill(byId(id), n ? plural(n, noun) : `No ${noun}s`);
}

const secondLink = (app, at) =>
  el('button.link', {type: 'button', onclick: () => app.choose({second: secondOf(at)}, 'charts')}, clock(secondOf(at)));

function drawFindings(app) {
  const findings = [...app.state.Findings].sort((a, b) => b.Count - a.Count); // a one-off may be the machine's fault
  const entry = f => el('div.entry', null,
    el('div.head', null, badge('bad', f.Problem), taskLink(app, f.Seq, f.Name),
      el('span.end.muted', null, f.Count > 1 && `${count(f.Count)} times, last `, 'at ', secondLink(app, f.Last))),
    el('p', null, f.Message[0].toUpperCase() + f.Message.slice(1)),
    el('p.muted', null, `Started by ${f.Origin}`));
  drawCount('verdict', findings.length, 'finding');
  fill(byId('findings'), findings.length ? findings.map(entry) : empty('Nothing has crossed a threshold.'));
}

function drawFrames(app) {
  const frames = app.state.SlowFrames;
  function entry(frame) {
    let at = 0;
    const cost = c => lane('div.lane', taskLink(app, c.Seq, c.Count > 1 && c.Kind !== 'more' ? `${c.Name} × ${count(c.Count)}` : c.Name),
      [{tone: c.Kind, Start: at, End: at += c.Time}], {Start: 0, End: frame.Duration}, c.Time);
    return el('div.entry', null,
      el('div.head', null, el('b', null, `Frame ${count(frame.Number)}`), badge('bad', duration(frame.Duration)),
        el('span.end.muted', null, `limit ${duration(frame.Limit)}, at `, secondLink(app, frame.At))),
      el('div', null, frame.Ran.map(cost)));
  }
  drawCount('frame-count', frames.length + app.state.Dropped.SlowFrames, 'frame');
  byId('frame-count').hidden = !frames.length;
  fill(byId('frames'), frames.length ? frames.map(entry).reverse() : empty('Every frame was within its budget.'));
}

function drawResident(app) {
  const assets = app.state.Resident, largest = peak(assets, a => a.Bytes);
  const holders = a => a.Holders?.join(', ') || 'none';
  const columns = [
    {title: 'Path', text: true, value: a => a.Path, cell: a => a.Path},
    {title: 'Size', value: a => a.Bytes, cell: a => [bytes(a.Bytes), gauge('resumes', a.Bytes, largest)]},
    {title: 'Load time', value: a => a.LoadTime, cell: a => duration(a.LoadTime)},
    {title: 'Holders', text: true, value: holders, cell: holders},
  ];
  fill(byId('resident-note'), `${plural(assets.length, 'asset')}, ${bytes(assets.reduce((sum, a) => sum + a.Bytes, 0))}`);
  fill(byId('resident'), assets.length ? sortedTable(columns, assets, residentOrder, () => drawResident(app)) : empty('No asset is loaded.'));
}

function drawDropped(app) {
  const nouns = {
    Tasks: 'coroutine', Resumes: 'resume', Seconds: 'second', Activity: 'table row',
    SlowFrames: 'slow frame', Transitions: 'transition', AssetSpans: 'asset span', Findings: 'finding',
  };
  const dropped = Object.entries(app.state.Dropped).filter(([, n]) => n > 0).map(([field, n]) => plural(n, nouns[field]));
  fill(byId('dropped'), dropped.length ? `Dropped to stay within Options.Limits: ${dropped.join(', ')}.` : 'Nothing has been dropped.');
}
