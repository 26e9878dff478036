<author lang="es">
	<documents>
		<document><![CDATA[estoy muy cansada y todavía es martes, no puedo más]]></document>
		<document><![CDATA[@zz_ysolde ay gracias amiga, te quiero mucho 💕]]></document>
		<document><![CDATA[RT @zz_biblioteca: Mañana abrimos la sala de estudio hasta las diez]]></document>
		<document><![CDATA[mi novio dice que no ronca. Tengo pruebas]]></document>
		<document><![CDATA[Hoy mi mamá hizo lentejas y se me arregló la semana]]></document>
		<document><![CDATA[@zz_nuria jajaja siii, el jueves nos vemos sin falta]]></document>
		<document><![CDATA[necesito vacaciones o por lo menos una siesta de tres días 😭]]></document>
		<document><![CDATA[Quedé encantada con la obra de anoche, vayan a verla]]></document>
		<document><![CDATA[RT @zz_huerto: Ya tenemos plantines de tomate para quien quiera pasar]]></document>
		<document><![CDATA[@zz_nuria no me hagas esto que estoy sola en la oficina]]></document>
		<document><![CDATA[por fin llueve, qué lindo huele todo]]></document>
		<document><![CDATA[Me corté el pelo y nadie se dio cuenta]]></document>
	</documents>
</author>
