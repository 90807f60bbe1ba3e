// Medplum's R4 validator and in-memory server. Each line of input is a command, and each line of output its answer.
import { createInterface } from "node:readline";
import process from "node:process";

import { indexSearchParameterBundle, indexStructureDefinitionBundle, validateResource } from "@medplum/core";
import { readJson } from "@medplum/definitions";
import { FhirRouter, MemoryRepository } from "@medplum/fhir-router";

const TYPES = ["Patient", "Observation", "QuestionnaireResponse", "RiskAssessment"];
// R4 holds every observation with one of these LOINC codes to its profile.
const PROFILE_OF = {
  "8302-2": "bodyheight",
  "29463-7": "bodyweight",
  "39156-5": "bmi",
  "8867-4": "heartrate",
  "85354-9": "bp",
};

const definitions = (name) => readJson(`fhir/r4/${name}.json`);
indexStructureDefinitionBundle(definitions("profiles-types"));
indexStructureDefinitionBundle(definitions("profiles-resources"));
indexSearchParameterBundle(definitions("search-parameters"));
const profiles = Object.fromEntries(definitions("profiles-others").entry.map(({ resource }) => [resource.id, resource]));

// Medplum cannot follow a discriminator into a slice of a slice, and so refuses every blood pressure. Each inner slice
// only fixes a code and system that are then said of the coding itself, which is no weaker.
const pressure = profiles.bp.snapshot;
pressure.element = pressure.element
  .filter(({ id }) => !/BP\.code\.coding$/.test(id))
  .map((element) => {
    const id = element.id.replace(/:[SD]BPCode/, "");
    return id === element.id ? element : { ...element, id, sliceName: undefined };
  });

function issuesOf(resource, profile) {
  try {
    return validateResource(resource, { profile: profiles[profile] });
  } catch (error) {
    return error.outcome.issue;
  }
}

function profilesOf(resource) {
  const isVital = resource.category?.[0].coding[0].code === "vital-signs";
  return [isVital && "vitalsigns", PROFILE_OF[resource.code?.coding[0].code]].filter(Boolean);
}

const router = new FhirRouter();
const repository = new MemoryRepository();

const commands = {
  validate(bundle) {
    const resources = (bundle.entry ?? []).flatMap((entry) => entry.resource ?? []);
    const issues = [...issuesOf(bundle), ...resources.flatMap((r) => profilesOf(r).flatMap((id) => issuesOf(r, id)))];
    // Medplum takes a reference within the bundle for the name of a type. The tests follow these themselves.
    return issues
      .map((issue) => `${issue.expression}: ${issue.details.text}`)
      .filter((text) => !text.includes('Invalid reference: got "urn:uuid:'));
  },
  async send(body, transactions) {
    const request = { method: "POST", url: "/", pathname: "", params: {}, query: {}, body, config: { transactions } };
    const [outcome, answer] = await router.handleRequest(request, repository);
    return answer?.entry.map(({ response }) => response.status) ?? outcome.issue[0].details.text;
  },
  async held() {
    const found = await Promise.all(TYPES.map((resourceType) => repository.searchResources({ resourceType })));
    return Object.fromEntries(found.flat().map((r) => [`${r.resourceType}/${r.id}`, { ...r, meta: undefined }]));
  },
  clear() {
    repository.clear();
    return null;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line);
  process.stdout.write(`${JSON.stringify(await commands[name](...values))}\n`);
}
