"""The register as FHIR R4."""
