/** What the server says of artists, albums and tracks. A `cover` is the id of a track. */

/**
 * @template T
 * @typedef {{total: number, items: T[]}} Page
 */

/** @typedef {{id: string, name: string, albums: number, tracks: number, cover: string}} Artist */

/**
 * @typedef {object} Album
 * @property {string} id
 * @property {string} name
 * @property {string | null} artist
 * @property {string | null} artist_id
 * @property {string | null} folder For files that name no album.
 * @property {number | null} year
 * @property {number} tracks
 * @property {number} discs
 * @property {number} duration_s
 * @property {string} cover
 */

/**
 * @typedef {object} Song
 * @property {string} id
 * @property {string} name
 * @property {string | null} artist
 * @property {string | null} artist_id
 * @property {string | null} album
 * @property {string} album_id
 * @property {number | null} disc
 * @property {number | null} number
 * @property {number} duration_s
 */

/** @typedef {{album: Album, tracks: Page<Song>}} AlbumPage */
/** @typedef {{artist: Artist, albums: Page<Album>, tracks: Page<Song>}} ArtistPage */
/** @typedef {{sound: [number, number] | null, mood: [number, number] | null}} Points */
/** @typedef {Points & {track: Song}} Placed */

export {};
