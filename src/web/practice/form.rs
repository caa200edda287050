//! Reads what a student sent, within the limits.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRequest, Multipart, Request};
use futures_util::StreamExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::limits::{LONGEST_PAUSE, UPLOAD_BYTES, UPLOAD_TIME};
use super::refusal::UploadRefusal;
use crate::language::{self, name_of};
use crate::submission::Upload;

/// The form's own words take some room too.
const FORM_BYTES: usize = UPLOAD_BYTES + (64 << 10);

/// `memory` has a permit for each byte that uploads may take. Those that come with the upload are its share.
pub async fn read(
    request: Request,
    memory: &Arc<Semaphore>,
) -> Result<(Upload, Vec<OwnedSemaphorePermit>), UploadRefusal> {
    let (head, body) = request.into_parts();
    let (mut chunks, mut kept, mut share) =
        (body.into_data_stream(), Ok(Vec::new()), Vec::<OwnedSemaphorePermit>::new());
    // A browser shows no answer until it has sent everything, so what is refused is still read, and dropped.
    let receive = async {
        while let Some(chunk) = timeout(LONGEST_PAUSE, chunks.next()).await.ok()? {
            let (chunk, Ok(bytes)) = (chunk.ok()?, &mut kept) else { continue };
            match (memory.clone().try_acquire_many_owned(chunk.len() as u32), share.last_mut()) {
                _ if bytes.len() + chunk.len() > FORM_BYTES => {
                    (kept, share) = (Err(UploadRefusal::TooLarge), Vec::new())
                }
                (Err(_), _) => (kept, share) = (Err(UploadRefusal::Busy), Vec::new()),
                (Ok(more), Some(so_far)) => so_far.merge(more),
                (Ok(first), None) => share.push(first),
            }
            kept.iter_mut().for_each(|bytes| bytes.extend(&chunk));
        }
        Some(())
    };
    let is_whole = matches!(timeout(UPLOAD_TIME, receive).await, Ok(Some(())));
    let bytes = kept.and_then(|bytes| if is_whole { Ok(bytes) } else { Err(UploadRefusal::Unfinished) })?;
    let form = Multipart::from_request(Request::from_parts(head, Body::from(bytes)), &()).await;
    Ok((files_in(form.map_err(|_| UploadRefusal::Empty)?).await?, share))
}

async fn files_in(mut form: Multipart) -> Result<Upload, UploadRefusal> {
    let (mut upload, mut has_files, mut code, mut extension) = (Upload::default(), false, None, "py");
    while let Some(field) = form.next_field().await.map_err(|_| UploadRefusal::Unfinished)? {
        let (is_code, file) = (field.name() == Some("code"), field.file_name().map(|name| name.replace('\\', "/")));
        let bytes = field.bytes().await.map_err(|_| UploadRefusal::Unfinished)?;
        match file {
            Some(name) if name.is_empty() => {}
            Some(name) => {
                upload.add(name_of(name.as_ref()).as_ref(), &*bytes)?;
                has_files = true;
            }
            None if is_code => code = Some(bytes).filter(|code| !code.trim_ascii().is_empty()),
            None => extension = pasted_kinds().find(|(_, it)| it.as_bytes() == bytes).map_or(extension, |(_, it)| it),
        }
    }
    match (code, has_files) {
        (None, false) => return Err(UploadRefusal::Empty),
        (Some(_), true) => return Err(UploadRefusal::Both),
        (Some(code), false) => upload.add(format!("main.{extension}").as_ref(), &*code)?,
        (None, true) => {}
    }
    Ok(upload)
}

/// Each language's name, and the extension that its pasted code gets.
pub fn pasted_kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    language::ALL.iter().filter_map(|language| Some((language.name(), *language.facts().extensions.first()?)))
}
