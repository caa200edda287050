//! The settings of all an exercise's layers, joined as its cases need to know them.

use super::generate;
use super::layer::Layer;
use super::options::CaseOptions;
use super::place::TomlPlace;
use super::problem::choose_from;
use crate::exercise::Reading;
use crate::exercise::format::ExerciseFile;
use crate::exercise::generator::Description;

#[derive(Default)]
pub struct ExerciseSettings<'a> {
    pub layers: &'a [Layer],
    pub options: CaseOptions,
    pub draws: Option<Description>,
    /// The names of all declared readings, pinned or not.
    pub declared_readings: Vec<&'a str>,
    pub readings: Vec<Reading>,
    pub has_reference: bool,
    pub has_referee: bool,
    pub format: u32,
}

impl<'a> ExerciseSettings<'a> {
    pub fn of(layers: &'a [Layer]) -> Self {
        let overridden = |options: CaseOptions, layer: &Layer| options.with_file(&layer.file, &layer.place);
        let mut settings = Self {
            layers,
            options: layers.iter().fold(CaseOptions::default(), overridden),
            has_reference: layers.iter().any(|layer| layer.file.reference.is_some()),
            has_referee: layers.iter().any(|layer| layer.file.referee.is_some()),
            ..Self::default()
        };
        settings.format = settings.last("format", |file| &file.format).map_or(1, |(format, _)| *format);
        let draws = settings.last("draws", |file| &file.draws);
        settings.draws = draws.map(|(piece, place)| generate::description(piece, &place));
        settings.load_readings();
        settings
    }

    /// The value that the last layer to set one gives.
    pub fn last<T>(&self, key: &str, get: fn(&ExerciseFile) -> &Option<T>) -> Option<(&'a T, TomlPlace)> {
        self.layers.iter().rev().find_map(|layer| Some((get(&layer.file).as_ref()?, layer.place.at(key))))
    }

    /// The tables of one array, from every layer.
    pub fn all<T>(&self, key: &str, get: fn(&ExerciseFile) -> &Option<Vec<T>>) -> Vec<(&'a T, TomlPlace)> {
        let tables = |layer: &'a Layer| {
            let numbered = get(&layer.file).iter().flatten().enumerate();
            numbered.map(move |(index, table)| (table, layer.place.at(key).at(index)))
        };
        self.layers.iter().flat_map(tables).collect()
    }

    fn load_readings(&mut self) {
        for (table, place) in self.all("reading", |file| &file.reading) {
            if self.declared_readings.contains(&table.name.as_str()) || table.name == "file" {
                place.at("name").report(format!("the name `{}` is taken", table.name), "rename this reading");
            }
            self.declared_readings.push(&table.name);
            let reference_args = table.reference_args.clone().unwrap_or_default();
            self.readings.push(Reading { name: Some(table.name.clone()), reference_args });
        }
        if let Some((pinned, place)) = self.last("pin_reading", |file| &file.pin_reading) {
            self.readings.retain(|reading| reading.name.as_ref() == Some(pinned));
            if self.readings.is_empty() && place.is_whole() {
                let help = choose_from(pinned, self.declared_readings.clone());
                place.report(format!("no reading is named `{pinned}`"), help);
            }
        }
        if self.readings.is_empty() {
            self.readings.push(Reading::default());
        }
    }
}
