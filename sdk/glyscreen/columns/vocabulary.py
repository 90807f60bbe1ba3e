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
    "dbp": "lower bp, dbp, diastolic, diastolic bp, bp diastolic, dia bp, bp dia, diastolic pressure, "
    "pressure diastolic, diastolique, pression diastolique, tension diastolique, diastólica, presión diastólica",
    "pressure": "bp, pressure, sbp/dbp, tension, tension artérielle, pression artérielle, presión arterial, "
    "tensión arterial, ta, pa, shinikizo la damu, रक्तचाप, बीपी",
    "pulse": "pulse, pulse rate, heart rate, resting heart rate, pouls, pulso, mapigo ya moyo, नाड़ी",
    "hypertension_told": "hypertension, htn, known hypertension, history of hypertension, hypertensive, hipertensión",
    "bp_medication": "bp medicine, bp meds, bp med, on bp medication, pressure medication, antihypertensives",
    "family_history": "family history of diabetes, family history diabetes, diabetes family history, family hx, "
    "family dm, family diabetes, family history of dm, "
    "antécédents familiaux, antecedentes familiares",
    "gestational_diabetes": "gdm, history of gestational diabetes, diabète gestationnel, diabetes gestacional",
    "high_glucose_told": "told high glucose, told high sugar, history of high glucose, history of high sugar",
    "physically_active": "physical activity, activité physique, actividad física",
    "smoker": "smokes, smoking, smoke, fumeur, fumador, fuma, धूम्रपान",
    "pregnant": "pregnancy, pregnancy status, mjamzito, ujauzito, enceinte, embarazada, गर्भवती",
    "diagnosed_diabetes": "known diabetes, known diabetic, diabetes diagnosed, diagnosed with diabetes, "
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
    "glucose_state": "fasting, fasted, fasting status, fasting state, glucose type, sugar type, glucose test type, "
    "test type, à jeun, en ayunas",
    "glucose_unit": "glucose unit, glucose units, sugar unit, sugar units",
    "worker": "health worker, chw, enumerator, interviewer",
    "village": "kijiji, aldea, गाँव",
    "household": "household id, household number, household no, hhid",
    "recorded_at": "date, visit date, date of visit, screening date, date of screening, interview date, today",
}
# What the cells of a `glucose_state` column may say, besides yes and no.
GLUCOSE_STATES = {
    "fasting_glucose": f"{_FASTING}, fbg, fbs, fpg",
    "random_glucose": f"{_RANDOM}, rbg, rbs, postprandial",
    "ogtt_2h": _AFTER_LOAD,
}

# Besides a yes. OK is what an XLSForm's acknowledge question stores.
CONSENT_GIVEN = "ok, agree, agreed, i agree, accept, accepted, consented, given, obtained, signed, accepte, acepto"

# A group name that makes the rest of a header mean something else: non-smoker, mother/age.
OTHER_MEANING = (
    "non, not, no, ex, pre, never, former, previous, prior, last, target, ideal, birth, mother, father, parent, "
    "spouse, partner, husband, wife, baby, child, head, worker, interviewer, enumerator"
)

# Enough to suspect a blood result or a pressure in a column that matches no name above.
BLOOD_STEMS = "gluc, glyc, glic, sugar, sukari, azúcar, a1c, ogtt, prandial, शुगर, शर्करा, ग्लूकोज, ग्लूकोस"
BLOOD_WORDS = (
    "glu, bg, bs, bgl, bsl, cbg, fbg, fbs, fpg, fcg, fg, rbg, rbs, rpg, grbs, ppbs, ppg, hgt, lbxglu, lbxgh, gaj, gpp, "
    "dextro, dtx, hba, ghb, gtt"
)
OTHER_ANALYTES = "chol, hdl, ldl, trig, tg, tc, lipid, creat, urea, uric, sodium, potassium, lactate, urine"
PRESSURE_STEMS = "systol, sistol, diastol, sbp, dbp"
BLOOD_NAMES = "fasting, random, blood test, blood result, blood test result, finger prick, meter reading, strip result"
# These are suspect only where their cells hold numbers.
RESULT_NAMES = "result, test result, reading, résultat, resultado, matokeo"
# Enough to suspect a safety answer.
SAFETY_STEMS = {
    "danger_signs": "danger, peligro, hatari, खतरे, drowsy, unconscious, confusion, vomit, chest pain",
    "ketones": "keton, cétone, cetona, cétonurie",
    "pregnant": "pregnant, pregnancy, enceinte, grossesse, embaraz, jamzito, mimba, गर्भ",
    "symptoms": "symptom, síntoma, dalili, लक्षण, thirst, polyuri, poliuria, polydipsi, polidipsia, urination",
    "weight_loss": "weight loss, lost weight, losing weight",
    "diagnosed_diabetes": "diabetic, diabétique, have diabetes, has diabetes, known diabet, diagnosed diabet, "
    "diagnosed with diabet, diabetes status, diabetes medic, diabetes treatment, on insulin, metformin, dm status",
}
# A pregnancy or a diagnosis with one of these words is in the past, a relative's or of another kind.
NOT_NOW_OR_NOT_THEM = (
    "family, relative, relatives, sibling, siblings, parent, parents, mother, father, brother, sister, spouse, "
    "gestational, during, while, past, previous, last, times, number, outcome, pre, prediabetic, non"
)
# These may as well name a study's outcome.
DIABETES_ALONE = "diabetes, diabetes y/n, diabetes yes/no, diabetes mellitus, dm, diabète, kisukari, मधुमेह"
# Last words that mark a column as being about a test, and not its result. The second kind may hold any number.
TEXT_ABOUT_A_TEST = "date, time, unit, units, type, told, consent, done, notes, note, comment, comments, reason"
NUMBER_ABOUT_A_TEST = "id, serial, lot, strips, device, count, intake, drinks, risk, threshold, cutoff"
