// The waterfall of one transition: its stages, with the hooks and assets of each below it.

const WATERFALL_TONES = ['stage', 'hook', 'probe', 'wait', 'decode', 'finish', 'dispose'];

// lane is a label, bars of {tone, Start, End} placed within a whole of {Start, End}, a time,
// and how long it waited beside that.
function lane(spec, label, bars, whole, time, waited) {
  const length = whole.End - whole.Start;
  const bar = ({tone, Start, End, Err}) => {
    const from = Math.max(Start, whole.Start), to = Math.min(End, whole.End);
    return el('i', {
      'data-tone': Err ? 'bad' : tone, title: `${tone}: ${duration(End - Start)}${Err ? `\n${Err}` : ''}`,
      '--from': share(from - whole.Start, length), '--share': share(to - from, length),
    });
  };
  return el(spec, null, label, el('div.track', null, bars.map(bar)), el('span.number.work', null, duration(time)),
    waited > 0 && el('span.number.muted.waited', null, duration(waited)));
}

// assetLanes gathers the spans by asset. An unload has a lane apart from a load.
function assetLanes(spans) {
  const lanes = new Map();
  for (const span of spans) {
    const key = (span.Phase === 'dispose' ? '-' : '+') + span.Path;
    if (!lanes.has(key)) lanes.set(key, {Name: span.Path, Start: span.Start, Stage: span.Stage, bars: [], work: 0});
    const asset = lanes.get(key), last = asset.bars.at(-1);
    if (span.Phase === 'decode') {
      asset.bars.push({tone: 'wait', Start: span.Asked, End: span.Start});
      Object.assign(asset, {Start: span.Start, Stage: span.Stage});
    } else if (span.Phase === 'finish' && last?.tone === 'decode') {
      asset.bars.push({tone: 'wait', Start: last.End, End: Math.max(span.Start, last.End)});
    }
    asset.bars.push({...span, tone: span.Phase});
    asset.work += span.End - span.Start;
    asset.background = span.Background;
  }
  for (const asset of lanes.values()) asset.waited = sum(asset.bars.filter(bar => bar.tone === 'wait'), bar => bar.End - bar.Start);
  // A file that was only looked for was resident already, unless the look failed.
  return [...lanes.values()].filter(asset => asset.bars.some(bar => bar.tone !== 'probe' || bar.Err));
}

function waterfall(app, transition) {
  const assets = assetLanes(app.state.Assets.filter(span => span.Transition === transition.Number));
  const shown = assets.sort((a, b) => b.work - a.work).slice(0, MAX_ROWS);
  const whole = (span, tone) => [[{...span, tone}], transition, span.End - span.Start];
  const inner = [
    ...(transition.Hooks ?? []).map(hook =>
      ({...hook, node: lane('div.lane.inner', taskLink(app, hook.Seq, hook.Name), ...whole(hook, 'hook'))})),
    ...shown.map(asset => ({...asset, node: lane('div.lane.inner',
      pathLabel(asset.Name, asset.background && ' (pre-cache)'), asset.bars, transition, asset.work, asset.waited)})),
  ].sort((a, b) => a.Start - b.Start);
  const lanes = (transition.Stages ?? []).flatMap(stage => [
    lane('div.lane.stage', el('span.clip', null, stage.Name), ...whole(stage, 'stage')),
    ...inner.filter(item => item.Stage === stage.Name).map(item => item.node),
  ]);

  const length = transition.End - transition.Start;
  return [
    el('div.legend', null, WATERFALL_TONES.map(tone => el('span.dot', {'data-tone': tone}, tone))),
    transition.Err ? el('p.error.mono', null, transition.Err) : null,
    el('div.lane', null, el('span'), el('div.scale', null, [0, length / 2, length].map(at => el('span', null, duration(at)))),
      el('small.number.muted', null, 'work'), el('small.number.muted', null, 'waiting')),
    ...lanes,
    !app.has('transition', transition.Number) && notFetched('Its list of assets'),
    assets.length > shown.length && el('p.more', null, `The ${shown.length} dearest of ${count(assets.length)} assets.`),
  ];
}
