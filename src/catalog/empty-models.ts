// What a draft holds when it is made from nothing: the least that a modeller opens.
import type { ModelFileType } from '../protocol/index.js';

const bpmn = (id: string): string => `<?xml version="1.0" encoding="UTF-8"?>
<bpmn:definitions xmlns:bpmn="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" id="${id}_definitions" targetNamespace="http://bpmn.io/schema/bpmn">
  <bpmn:process id="${id}" isExecutable="true">
    <bpmn:startEvent id="${id}_start" />
  </bpmn:process>
  <bpmndi:BPMNDiagram id="${id}_diagram">
    <bpmndi:BPMNPlane id="${id}_plane" bpmnElement="${id}">
      <bpmndi:BPMNShape id="${id}_start_di" bpmnElement="${id}_start">
        <dc:Bounds x="180" y="160" width="36" height="36" />
      </bpmndi:BPMNShape>
    </bpmndi:BPMNPlane>
  </bpmndi:BPMNDiagram>
</bpmn:definitions>
`;

const dmn = (id: string): string => `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" xmlns:dmndi="https://www.omg.org/spec/DMN/20191111/DMNDI/" xmlns:dc="http://www.omg.org/spec/DMN/20180521/DC/" id="${id}_definitions" name="${id}" namespace="http://camunda.org/schema/1.0/dmn">
  <decision id="${id}" name="${id}">
    <decisionTable id="${id}_table">
      <input id="${id}_input">
        <inputExpression id="${id}_input_expression" typeRef="string"><text>input</text></inputExpression>
      </input>
      <output id="${id}_output" name="output" typeRef="string" />
    </decisionTable>
  </decision>
  <dmndi:DMNDI>
    <dmndi:DMNDiagram id="${id}_diagram">
      <dmndi:DMNShape id="${id}_di" dmnElementRef="${id}">
        <dc:Bounds x="160" y="100" width="180" height="80" />
      </dmndi:DMNShape>
    </dmndi:DMNDiagram>
  </dmndi:DMNDI>
</definitions>
`;

const form = (id: string): string => `${JSON.stringify({ id, type: 'default', components: [] }, null, 2)}\n`;

/** Its id is the file's name, as far as that can be an id. */
export function emptyModel(type: ModelFileType, fileName: string): string {
  const stem = fileName
    .replace(/\.\w+$/, '')
    .replace(/[^\w-]+/g, '_')
    .slice(0, 200);
  return { bpmn, dmn, form }[type](/^[a-z_]/i.test(stem) ? stem : `_${stem}`);
}
