"""The words of column names, in English, Swahili, French, Spanish and Hindi. Spacing, case and accents do not count.

Left out on purpose: a bare "diabetes" (a diagnosis, an outcome or a relative's?) and "id" (not always a person's).
"""

UNITS = {
    "mmolmol": "mmol/mol, ifcc",
    "mmol": "mmol/l, mmol, mmol per l",
    "mgdl": "mg/dl, mg %, mg per dl, mg",
    "gl": "g/l",
    "pct": "%, pct, percent, ngsp, dcct",
    "kgm2": "kg/m2, kg/m 2",
    "cm": "cm, cms, centimetres, centimeters, sm, सेमी",
    "m": "m, metres, meters",
    "mm": "mm",
    "in": "in, inch, inches",
    "ft": "ft, feet, ft in, feet inches",
    "kg": "kg, kgs, kilos, kilograms, किग्रा, किलो",
    "lb": "lb, lbs, pounds",
    "years": "years, year, yrs, yr, y, ans, années, años, miaka, वर्ष, साल",
    "mmhg": "mm hg",
    "cmhg": "cm hg",
    "bpm": "bpm, /min, per min, per minute, beats/min, beats per minute",
    "legend": "y/n, yes/no, m/f, f/m, male/female, 0/1, 1/0, dd/mm/yyyy, mm/dd/yyyy, yyyy-mm-dd",
}
FILLERS = (
    "in, en, of, de, du, la, ya, cha, the, a, is, your, level, value, reading, result, measured, measurement, current, "
    "present, currently, what, are, do, you, quel, est, votre, êtes, vous, cuál, es, su, está, usted, una, wako, yako, "
    "patient, participant, respondent, client, completed, avg, average, mean, blood, plasma, serum, capillary, venous"
)
ORDINALS = {"1st": "1", "first": "1", "2nd": "2", "second": "2", "repeat": "2", "3rd": "3", "third": "3"}

_FASTING = "fasting, fasted, à jeun, en ayunas, ayunas, ayuno, kufunga, खाली पेट"
_RANDOM = "random, casual, non fasting, not fasting, aléatoire, aleatoria, al azar, रैंडम"
_AFTER_LOAD = "2h, 2 hr, 2 hour, 2 hours, two hour, ogtt, ogtt 2h, 2h ogtt, 2 hour ogtt"
_GLUCOSE = "glucose, gluc, glu, sugar, bg, bs, glycaemia, glycemia, glycémie, glucosa, glucemia, glicemia, sukari, शुगर"


def _with_glucose(states: str) -> str:
    pairs = [(state, word) for state in states.split(",") for word in _GLUCOSE.split(",")]
    return ",".join(f"{state} {word},{word} {state}" for state, word in pairs)


# What a column holds, apart from its unit.
QUANTITIES = {
    "age": "age, age at screening, age last birthday, how old are you, umri, edad, उम्र, आयु",
    "birth_date": "date of birth, dob, birth date, birthday, year of birth, birth year, yob, date de naissance, "
    "fecha de nacimiento, tarehe ya kuzaliwa, जन्म तिथि",
    "sex": "sex, gender, sex at birth, jinsia, jinsi, sexe, genre, sexo, género, लिंग",
    "height": "height, ht, body height, standing height, stature, urefu, taille, talla, estatura, altura, ऊंचाई, लंबाई",
    "weight": "weight, wt, body weight, uzito, poids, peso, वजन, वज़न",
    "waist": "waist, waist circumference, waist circ, wc, kiuno, tour de taille, cintura, perímetro de cintura, कमर",
    "bmi": "bmi, body mass index, imc",
    "sbp": "upper bp, sbp, systolic, sys, systolic bp, bp systolic, sys bp, bp sys, systolic pressure, "
    "pressure systolic, systolique, pression systolique, tension systolique, sistólica, presión sistólica",
    "dbp": "lower bp, dbp, diastolic, dia, diastolic bp, bp diastolic, dia bp, bp dia, diastolic pressure, "
    "pressure diastolic, diastolique, pression diastolique, tension diastolique, diastólica, presión diastólica",
    "pressure": "bp, pressure, sbp/dbp, tension, tension artérielle, pression artérielle, presión arterial, "
    "tensión arterial, ta, pa, shinikizo la damu, रक्तचाप, बीपी",
    "pulse": "pulse, pulse rate, heart rate, resting heart rate, pouls, pulso, mapigo ya moyo, नाड़ी",
    "hypertension_told": "hypertension, htn, medical history choice hypertension, "
    "known hypertension, history of hypertension, hypertensive, hipertensión",
    "bp_medication": "bp medicine, bp meds, bp med, on bp medication, pressure medication, antihypertensives",
    "family_history": "family history of diabetes, family history diabetes, diabetes family history, family hx, "
    "family dm, family diabetes, family history of dm, "
    "antécédents familiaux, antecedentes familiares",
    "gestational_diabetes": "gdm, history of gestational diabetes, diabète gestationnel, diabetes gestacional",
    "high_glucose_told": "told high glucose, told high sugar, history of high glucose, history of high sugar",
    "physically_active": "physical activity, activité physique, actividad física",
    "smoker": "smokes, smoking, smoke, fumeur, fumador, fuma, धूम्रपान",
    "pregnant": "pregnancy, pregnancy status, mjamzito, ujauzito, enceinte, embarazada, गर्भवती",
    "diagnosed_diabetes": "known diabetes, known diabetic, medical history choice diabetes, "
    "diabetes diagnosed, diagnosed with diabetes, "
    "previously diagnosed diabetes, known dm, known case of diabetes, k/c/o dm, diabète connu, diabétique connu, "
    "diabetes conocida, diabético conocido, have you been diagnosed with diabetes, "
    "have you ever been diagnosed with diabetes, have you ever been told that you have diabetes, "
    "have you ever been told by a doctor that you have diabetes, do you have diabetes",
    "in_diabetes_care": "diabetes care",
    "symptoms": "diabetes symptoms, symptômes, síntomas, dalili",
    "weight_loss": "unintended weight loss, unexplained weight loss, sudden weight loss, "
    "perte de poids, pérdida de peso",
    "ketones": "ketone, urine ketones, urine ketone, cétones, cetonas",
    "danger_signs": "danger sign, any danger signs, signes de danger, signos de peligro",
    "fasting_glucose": f"fbg, fbs, fpg, fcg, gaj, {_with_glucose(_FASTING)}",
    "random_glucose": f"rbg, rbs, rpg, rcg, {_with_glucose(_RANDOM)}",
    "ogtt_2h": f"ogtt, ogtt 2h, 2h ogtt, 2 hour ogtt, ogtt 2 hour, 2hpg, {_with_glucose(_AFTER_LOAD)}",
    "glucose": _GLUCOSE,
    "hba1c": "hba1c, a1c, hgba1c, hbaic, haemoglobin a1c, hemoglobin a1c, glycated haemoglobin, glycated hemoglobin, "
    "hémoglobine glyquée, hemoglobina glicada",
    "hours_since_meal": "hours since last meal, hours since eating, hours since last ate, hours after meal, "
    "hours after last meal, hours fasted, fasting hours, hrs since meal, hrs since last meal, "
    "time since last meal hours, time since last meal hrs, time since last meal h, heures depuis le dernier repas, "
    "horas desde la última comida",
    "fasted": "fasting, fasting status, fasting state, à jeun, en ayunas",
    "glucose_state": "glucose type, sugar type, glucose test type, test type, type of test, "
    "fasting/random, random/fasting, fasting or random",
    "glucose_unit": "glucose unit, glucose units, sugar unit, sugar units",
    "worker": "health worker, chw, enumerator, interviewer",
    "village": "kijiji, aldea, गाँव",
    "household": "household id, household number, household no, hhid",
    "recorded_at": "date, visit date, date of visit, screening date, date of screening, interview date, today",
}
# What the cells of a `glucose_state` column may say. A `fasted` column may also say yes or no.
GLUCOSE_STATES = {
    "fasting_glucose": f"{_FASTING}, fbg, fbs, fpg",
    "random_glucose": f"{_RANDOM}, rbg, rbs, postprandial",
    "ogtt_2h": _AFTER_LOAD,
}

# Besides a yes. OK is what an XLSForm's acknowledge question stores.
CONSENT_GIVEN = "ok, agree, agreed, i agree, accept, accepted, consented, given, obtained, signed, accepte, acepto"
CONSENT_REFUSED = "refused, refuse, declined, decline, not given, withdrawn, disagree, refusé, rechazo"

# A group name that makes the rest of a header mean something else: non-smoker, mother/age.
OTHER_MEANING = (
    "non, not, no, ex, pre, never, former, previous, prior, last, target, ideal, birth, mother, father, parent, "
    "spouse, partner, husband, wife, baby, child, head, worker, interviewer, enumerator"
)

SERIALS = "no, nr, s/n, s no, sl no, sr no, serial, serial no, serial number"
NOTES = "notes, note, comments, comment, remarks, remark, commentaires, observaciones, comentarios, maoni, टिप्पणी"
# Columns that bear on no result: who and where someone is, a survey's design, and other measures. Each may stand in a
# group, and may end in "name", "code" or "number".
HARMLESS = (
    f"{NOTES}, pid, person, name, first name, last name, full name, nom, nombre, jina, नाम, phone, telephone, mobile, "
    "contact, contact phone, address, village, household, region, district, ward, site, camp, clinic, cluster, psu, "
    "stratum, strata, latitude, longitude, altitude, ethnicity, education, occupation, marital status, income, "
    "asha, anm, opd, ipd, house, token, alcohol, hip, cholesterol, total cholesterol, hdl, ldl, triglycerides, "
    "sample weight, exam weight, fasting weight"
)
# The same, but only as a whole header: numbering, what servers add, and our own output.
BOOKKEEPING = (
    f"{SERIALS}, formid, n, number, code, row, index, unnamed 0, year, month, day, time, accuracy, key, instanceName, "
    "SubmitterName, AttachmentsPresent, AttachmentsExpected, ReviewState, Edits, FormVersion, version, uuid, "
    "submitted by, tags, attachments, geolocation, username, deviceid, start, end, action, risk, test_due, reasons, "
    "problems, band, missed_risk, future_risk, random_risk, differs_from_seen"
)
# Besides our own words for yes and no. They are never read, but they stop a column from being passed over.
OTHER_ANSWERS = (
    "hi,lo,high,x,✓,✔,√,☑,✅,checked,unchecked,positive,pos,present,absent,ja,nein,sim,não,tak,da,да,нет,так,evet,hayır,"
    "ya,tidak,oo,có,không,ano,igen,kyllä,ναι,כן,نعم,لا,بله,ہاں,হ্যাঁ,না,हो,होइन,छ,ஆம்,ใช่,예,네,아니오,是,否,有,无,はい,አዎ"
)
# Words that make a header a clinic's finding, perhaps.
FINDINGS = "finding, findings, outcome, diagnosis, diagnostic, diagnóstico, utambuzi, निदान"
# What stops the reading in any text, even in notes.
ALARMS = "unconsci|inconsci|drowsy|somnol|vomit|vomis|vómit|kutapika|chest pain|collapse|convuls|बेहोश|उल्टी"
# Parts of names that suggest a field. They only choose what is offered.
LIKE = {
    "hba1c": "a1c, glyhb, ghb, hba",
    "glucose": "gluc, glyc, glic, sugar, sukari, azúcar, prandial, शुगर, ग्लूकोज, glu, cbg, fbs, rbs",
    "bp": "systol, sistol, diastol, bp",
    "danger_signs": "danger, peligro, hatari, खतरे, drowsy, unconscious, confusion, vomit, chest pain",
    "ketones": "keton, cétone, cetona",
    "symptoms": "symptom, síntoma, dalili, लक्षण, thirst, polyuri, polydipsi, urination",
    "weight_loss": "weight loss, lost weight, losing weight",
    "pregnant": "pregnan, enceinte, grossesse, embaraz, jamzito, mimba, गर्भ",
    "diagnosed_diabetes": "diabet, kisukari, मधुमेह, insulin, metformin",
}
