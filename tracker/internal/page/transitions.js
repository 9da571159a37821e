// The list of transitions, and what the running one is waiting on.

function drawTransitions(app) {
  const all = app.state.Transitions, newest = all.at(-1);
  const picked = all.find(t => t.Number === app.chosen.transition) ?? newest;
  const choice = t => el('button.choice', {
    type: 'button', class: t === picked && 'picked',
    onclick: () => app.choose({transition: t === newest ? null : t.Number}),
  },
  el('span.dot.clip', {'data-tone': t.Running ? 'busy' : t.Err ? 'bad' : 'good', title: transitionTitle(t)}, transitionTitle(t)),
  el('small.muted', null, `${clock(secondOf(t.Start))} · ${duration(t.End - t.Start)}`, t.Running ? ' · running' : t.Err ? ' · failed' : null));

  fill(byId('transitions'), all.length ? all.map(choice).reverse() : empty('No transition has run.'));
  fill(byId('waterfall'), picked && waterfall(app, picked));
  fill(byId('waiting'), newest?.Running && waitingOn(newest));
}

function transitionTitle(t) {
  return `${t.Kind} ${[t.From, t.To].filter(Boolean).join(' → ')}`;
}

function waitingOn(t) {
  const names = t.WaitingOn?.join(', ') || 'the fade or the next frame';
  return el('div.clip', {title: names}, badge('busy', t.Stages?.at(-1).Name ?? t.Kind), el('span.muted', null, ' waiting on '), names);
}
