import type {JSX} from 'preact'
import type {Overview} from '../page-data'
import {addressOf} from './client'
import {linkTo} from './task-list'

export function RunHeader({overview}: {overview: Overview}): JSX.Element {
  const {project, subtitle, headline, isLive, figures, notices, warnings} = overview
  return (
    <header class="run">
      <div class="run-title">
        <p class="faint">
          <b>{project}</b> · {subtitle} {isLive && <span class="badge good">Live</span>}
        </p>
        <h1>{headline}</h1>
      </div>
      <dl class="figures">
        {figures.map(({label, value}) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <Timeline bars={overview.bars} />
      <p class="run-links faint">
        <a href={addressOf('report')}>Full report</a>
        <button type="button" class="link" popovertarget="keys">
          Keys
        </button>
      </p>
      {notices.map(({text, commands}) => (
        <p key={text} class="run-note said">
          {text} <code>{commands.join('\n')}</code>
        </p>
      ))}
      {warnings.length > 0 && (
        <details class="run-note">
          <summary>Warnings ({warnings.length})</summary>
          <p class="said">{warnings.join('\n')}</p>
        </details>
      )}
    </header>
  )
}

/** A shortcut for the mouse. The list reaches the same tasks, and the full report has the timeline in words. */
function Timeline({bars}: Pick<Overview, 'bars'>): JSX.Element {
  const lanes = [...new Set(bars.map(({lane}) => lane))].sort((a, b) => a - b)
  const stages = ['queued', 'gating', 'landing'].filter((name) =>
    bars.some(({marks}) => marks.some(({stage}) => stage === name)),
  )
  return (
    <div class="timeline" aria-hidden="true">
      {lanes.map((lane) => (
        <div key={lane} class="lane">
          {bars
            .filter((bar) => bar.lane === lane)
            .map(({taskId, description, tone, left, width, marks}, position) => (
              <a
                key={position}
                class={tone}
                href={linkTo(taskId)}
                title={description}
                tabIndex={-1}
                style={{left: `${left}%`, width: `${width}%`}}
              >
                {description}
                {marks.map((mark, order) => (
                  <i key={order} class={mark.stage} style={{left: `${mark.left}%`, width: `${mark.width}%`}} />
                ))}
              </a>
            ))}
        </div>
      ))}
      {stages.length > 0 && (
        <p class="stages faint">
          {stages.map((stage) => (
            <span key={stage} class={stage}>
              {stage}
            </span>
          ))}
        </p>
      )}
    </div>
  )
}
