/** The task of step `n` reads two variables of the step before, and sets a number and a record. */
const mappings = (n) => `
        <zeebe:ioMapping>
          <zeebe:input source="=total${n - 1} * 1.1" target="gross" />
          <zeebe:input source="=upper case(order${n - 1}.state)" target="state" />
          <zeebe:output source="=gross + ${n}" target="total${n}" />
          <zeebe:output source="={state: state, items: [gross]}" target="order${n}" />
        </zeebe:ioMapping>`;

/**
 * An executable Camunda 8 process of about `nodes` nodes, without a diagram: a row of two-way decisions. With `calls`,
 * the first branch of each calls the process of that id.
 */
export function undrawnModel(nodes, { id: process = 'Decisions', calls, hasVariables = false } = {}) {
  const [kinds, flows] = [new Map([['Join_0', 'startEvent']]), []];
  const last = Math.round(nodes / 4);
  for (let n = 1; n <= last; n += 1) {
    kinds
      .set(`Split_${n}`, 'exclusiveGateway')
      .set(`Accept_${n}`, calls ? 'callActivity' : 'serviceTask')
      .set(`Query_${n}`, 'serviceTask')
      .set(`Join_${n}`, 'exclusiveGateway');
    flows.push(
      [`Join_${n - 1}`, `Split_${n}`],
      [`Split_${n}`, `Accept_${n}`, `=total${hasVariables ? n - 1 : ''} &lt; ${n}`],
      [`Split_${n}`, `Query_${n}`],
    );
    flows.push([`Accept_${n}`, `Join_${n}`], [`Query_${n}`, `Join_${n}`]);
  }
  kinds.set('End', 'endEvent');
  flows.push([`Join_${last}`, 'End']);

  const lists = new Map([...kinds.keys()].map((id) => [id, { incoming: '', outgoing: '' }]));
  const flowLines = flows.map(([from, to, condition]) => {
    const id = `Flow_${from}_${to}`;
    lists.get(from).outgoing += `\n      <bpmn:outgoing>${id}</bpmn:outgoing>`;
    lists.get(to).incoming += `\n      <bpmn:incoming>${id}</bpmn:incoming>`;
    const rest = condition
      ? ` name="yes">\n      <bpmn:conditionExpression>${condition}</bpmn:conditionExpression>\n    </bpmn:sequenceFlow>`
      : ' />';
    return `    <bpmn:sequenceFlow id="${id}" sourceRef="${from}" targetRef="${to}"${rest}`;
  });
  const nodeLines = [...kinds].map(([id, kind]) => {
    const fallback = id.startsWith('Split') ? ` default="Flow_${id}_${id.replace('Split', 'Query')}"` : '';
    const work = {
      serviceTask: `<zeebe:taskDefinition type="${id}" />${hasVariables ? mappings(id.split('_')[1]) : ''}`,
      callActivity: `<zeebe:calledElement processId="${calls}" propagateAllChildVariables="false" />`,
    }[kind];
    const extensions = work ? `\n      <bpmn:extensionElements>\n        ${work}\n      </bpmn:extensionElements>` : '';
    const content = extensions + lists.get(id).incoming + lists.get(id).outgoing;
    return `    <bpmn:${kind} id="${id}" name="${id.replace('_', ' ')}"${fallback}>${content}\n    </bpmn:${kind}>`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>
<bpmn:definitions xmlns:bpmn="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" id="Definitions" targetNamespace="urn:speed">
  <bpmn:process id="${process}" name="Decisions" isExecutable="true">
${[...nodeLines, ...flowLines].join('\n')}
  </bpmn:process>
</bpmn:definitions>
`;
}
