/** An executable Camunda 8 process of about `nodes` nodes, without a diagram: a row of two-way decisions. */
export function undrawnModel(nodes) {
  const [kinds, flows] = [new Map([['Join_0', 'startEvent']]), []];
  const last = Math.round(nodes / 4);
  for (let n = 1; n <= last; n += 1) {
    kinds
      .set(`Split_${n}`, 'exclusiveGateway')
      .set(`Accept_${n}`, 'serviceTask')
      .set(`Query_${n}`, 'serviceTask')
      .set(`Join_${n}`, 'exclusiveGateway');
    flows.push(
      [`Join_${n - 1}`, `Split_${n}`],
      [`Split_${n}`, `Accept_${n}`, `=total &lt; ${n}`],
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
    const job = `\n      <bpmn:extensionElements>\n        <zeebe:taskDefinition type="${id}" />\n      </bpmn:extensionElements>`;
    const content = (kind === 'serviceTask' ? job : '') + lists.get(id).incoming + lists.get(id).outgoing;
    return `    <bpmn:${kind} id="${id}" name="${id.replace('_', ' ')}"${fallback}>${content}\n    </bpmn:${kind}>`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>
<bpmn:definitions xmlns:bpmn="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" id="Definitions" targetNamespace="urn:speed">
  <bpmn:process id="Decisions" name="Decisions" isExecutable="true">
${[...nodeLines, ...flowLines].join('\n')}
  </bpmn:process>
</bpmn:definitions>
`;
}
